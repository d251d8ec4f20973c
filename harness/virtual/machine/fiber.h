/* Fibers: many stacks on one thread. A context is where a fiber that is not running goes on. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Stacks are kept from launch to launch. This takes them all back, and sets their size. */
void stacks_reset(size_t size);

/* Returns the top of a stack, or NULL if there is no memory. */
uint8_t *stack_take(void);
void stack_give_back(uint8_t *top);

/* `function` must not return. */
void *fiber_prepare(uint8_t *top, void (*function)(void));
void fiber_switch(void **from, void *to);
