"""What is learnt from baskets and rules.

Each package defines its analyses in `analyses.py`, and `registry` lists them. Those modules are loaded for
`--help` and for every settings file, so they import their statistics and charts only when they run.
"""
