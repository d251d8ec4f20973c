#include "builtins/builtins.h"

const char builtin_declarations[] = "";
