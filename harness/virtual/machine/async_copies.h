/* async_work_group_copy() and its wait. A copy is made at once, by a work-item that does not exist,
 * and nothing but the wait orders it before what the group does next. */
#pragma once

/* Reports a copy that the running group has not waited for. */
void async_copies_end_group(void);
