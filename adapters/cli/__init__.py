"""This package is the command line.

Each command is a function, and its docstring is its help. It reads its options, asks the `Session`
for the services that it needs, and prints through the `Terminal`. `app.py` lists the commands.
"""
