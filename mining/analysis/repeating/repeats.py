def repeats() -> None:
    raise NotImplementedError
