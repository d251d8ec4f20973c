/* What compiled code calls of this is in kernel.h. */
#pragma once

void stored_members_end_launch(void);
