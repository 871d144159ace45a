def effect() -> None:
    raise NotImplementedError
