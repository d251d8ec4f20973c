clvet_add_pytests(native unit)
