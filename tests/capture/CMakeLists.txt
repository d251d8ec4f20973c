clvet_add_pytests(capture capture)
