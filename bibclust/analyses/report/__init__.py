"""One web page, made of the sections that the other analyses declare."""
