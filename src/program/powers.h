// `exp` and `pow` from arithmetic alone, since no two C libraries round theirs alike.
#ifndef BRM_PROGRAM_POWERS_H
#define BRM_PROGRAM_POWERS_H

float brm_exp(float x);
// What would be NaN, or a division by zero, is 0.
float brm_pow(float x, float y);

#endif
