def trips() -> None:
    raise NotImplementedError
