from webapp.administration.machinery import CLOCK_KEY
from webapp.clock import every
from webapp.queues import redis

LONGEST_SILENCE_SECONDS = 60


@every(5)
def show_that_the_clock_goes() -> None:
    redis().set(CLOCK_KEY, 1, ex=LONGEST_SILENCE_SECONDS)
