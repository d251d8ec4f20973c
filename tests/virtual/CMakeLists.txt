clvet_add_pytests(virtual virtual)
