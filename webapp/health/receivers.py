from webapp.health.keeping import judge
from webapp.runs.signals import run_finished

run_finished.connect(judge)
