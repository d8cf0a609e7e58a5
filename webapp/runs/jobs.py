def work_shift(shift_id: int) -> None:
    """The worker is in the next commit."""
