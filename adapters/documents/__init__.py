"""This package reads documents through OnBase's Document API, to see what the calls did."""
