"""`confirm`: reads accepted calls back from OnBase, and repairs those that it lost."""
