"""What pagers say and how they are named. Labels are matched in lower case, with е for ё and without `DECORATION`."""

import re

DECORATION = re.compile(r"[\W_]+|\bctrl\b")
ARROWS = frozenset(
    {">", "›", "»", "→", ">>", "->", "-->", "►", "▶", "▸", "❯", "〉", "⟩", "＞", "⇒", "➔", "➜", "⟶", "≫"}
)

_NEXT = (
    r"next|след|следующ\w+|вперед|далее|дальше|туда|наступн\w+|далі|weiter|vor|vorwärts|nächste\w*|suivante?s?"
    r"|siguientes?|próxim[ao]s?|seguinte|successiv[aoi]|avanti|prossim[ao]|volgende|nästa|neste|næste|seuraava"
    r"|następn[aey]|dalej|další|ďalšia|következő|sonraki|ileri|urm[aă]to\w+|επόμεν\w+|下一?[页頁]|次へ?|次の\w+"
    r"|다음|التالي|הבא|بعدی|berikutnya|selanjutnya|tiếp|sau"
)
_PAGE = (
    r"page|results?|страниц\w+|стр|сторінка|seite|p[aá]gina|pagina|side|sida|strona|strana|sayfa|σελίδα|\d+(?: \w+)?"
)
_OLDER = r"older(?: posts| entries| articles| stories| news)?|(?:previous|earlier) (?:posts|entries|articles)"
_EARLIER = r"(?:более )?(?:старые|ранние|предыдущие) (?:записи|посты|статьи|новости|публикации|сообщения)"

NEXT = re.compile(rf"{_NEXT}|предыдущие|ранее|раньше")
NEXT_PAGE = re.compile(
    rf"(?:go to |перейти |на |к )*(?:(?:{_NEXT}) (?:{_PAGE})(?: .*)?|(?:{_PAGE}) (?:{_NEXT}))|下一?[页頁]|次のページへ?"
    rf"|{_OLDER}|{_EARLIER}|ältere (?:beiträge|einträge|posts)|entradas (?:antiguas|anteriores)"
)
MORE = re.compile(
    r"(?:(?:показать|загрузить|смотреть|посмотреть|подгрузить) )(?:еще|больше|следующие)(?: \w+){0,4}"
    r"|(?:еще|больше)(?: \d+)?(?: \w+)?|(?:(?:load|show|view|see) )?(?:\d+ )?more(?: \w+){0,2}|mehr (?:laden|anzeigen)"
)
LAST_OR_PREVIOUS = re.compile(r"last|first|prev|newer|в конец|в начало|послед|перв|пред|назад|letzte|derni|[uú]ltim")

NEXT_NAME = re.compile(
    r"next(?!gen|js|[_-]?(?:post|article|story|item|product|day|month|week|year))|forward|(?<![fh])older"
)
PAGER_NAME = re.compile(r"pagin|paging|pager|pagenav|page[_-]?(?:nav|link|num|list)|pages|navigat|nav-links|load-?more")
SLIDER_NAME = re.compile(
    r"slid|carousel|swiper|slick|owl-|calendar|datepick|next[ _-]?(?:month|day|week)|post-nav|product-nav"
)
CURRENT_NAME = re.compile(r"(?<!in)activ|current|selected|\b(?:cur|sel|on|act)\b")
DISABLED = re.compile(r"disabled")

PAGE_KEYS = (
    r"pagen_\d+(?==)|\w*page[_-]?(?:n|no|nr|num|number|index)?|paged|pg|pn|p"
    r"|pagina|seite|strona|strana|stranica|str|sayfa"
)
OFFSET_KEYS = r"\w*start\w*|\w*offset|skip|from|first|st"
PAGE_IN_ADDRESS = re.compile(r"page(?:d|n_\d+)?[=/-]?\d", re.IGNORECASE)
