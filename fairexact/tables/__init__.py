"""Files as people save them, turned into cells."""
