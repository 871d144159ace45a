def scorecard() -> None:
    raise NotImplementedError
