clvet_add_pytests(drivers drivers)
