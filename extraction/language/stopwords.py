"""Lemmas that say nothing of a text's subject."""

_RUSSIAN = """
а без более больше будто бы быть в ваш вдруг ведь весь во вокруг вообще вон вот впрочем всегда все всего всякий вы где
да даже для до другой его ее если есть еще же за зачем здесь и из из-за или именно иметь иногда иной их к каждый как
какой ко когда который кроме кто куда ли либо лишь между менее много можно мой мочь мы на над надо наш не нельзя
некоторый несколько нет ни нибудь никакой никогда никто ничего ничто но ну о об оба однако один около он она они оно
опять от очень перед по под пока после потом потому почему почти поэтому при про просто против пусть раз разве с сам
самый свой себя сейчас сколько словно снова со совсем среди стать так также такой там твой тем теперь то тогда тоже
только тот тут ты у уж уже хоть хотя чей чем через что чтобы чуть это этот я являться
"""
_ENGLISH = """
a about above after again against all almost along already also although always am among an and another any anyone
anything are as at be because been before being below between both but by can cannot could did do does down during each
either else even ever every few for from further get had has have he her here hers herself him himself his how however i
if in into is it its itself just many may me might more most much must my myself neither never no nor not now of off
often on once one only onto or other our ours out over own per quite rather s same shall she should since so some still
such t than that the their theirs them themselves then there these they this those though through thus to too under
until up upon us very via was we were what when where whether which while who whom whose why will with within without
would yet you your yours yourself aren't can't couldn't didn't doesn't don't hasn't haven't i'm i've isn't wasn't
we're we've weren't won't wouldn't they're you're
"""

STOP_WORDS = frozenset((_RUSSIAN + _ENGLISH).split())
