// Both work in doubles, which leaves the float within a hair of the nearest.
#include "program/powers.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define LN_2 0.6931471805599453
#define SQRT_2 1.4142135623730951
#define FRACTION_BITS 52
#define EXPONENT_BIAS 1023

// Through memory, so that no compiler fuses it with an addition.
static double times(double a, double b)
{
    volatile double product = a * b;
    return product;
}

static double from_bits(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static float exponential(double x)
{
    if (!(x > -110 && x < 90)) {
        return x > 0 ? HUGE_VALF : 0;
    }
    int halvings = (int)(x / LN_2 + (x < 0 ? -0.5 : 0.5));
    double rest = x - times(halvings, LN_2);
    double sum = 1;
    for (int term = 12; term > 0; term--) {
        sum = 1 + times(sum, rest) / term;
    }
    double result = times(sum, from_bits((uint64_t)(halvings + EXPONENT_BIAS) << FRACTION_BITS));
    return result > FLT_MAX ? HUGE_VALF : (float)result;
}

// Of a finite number above 0: twice the inverse hyperbolic tangent of (x - 1) / (x + 1).
static double logarithm(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int exponent = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS;
    x = from_bits(bits - ((uint64_t)exponent << FRACTION_BITS));
    if (x > SQRT_2) {
        x /= 2;
        exponent++;
    }
    double ratio = (x - 1) / (x + 1);
    double sum = 0;
    for (int term = 19; term > 0; term -= 2) {
        sum = 2.0 / term + times(sum, times(ratio, ratio));
    }
    return times(exponent, LN_2) + times(sum, ratio);
}

float brm_exp(float x)
{
    return exponential(x);
}

float brm_pow(float x, float y)
{
    // Every float from 2^24 up is an even number.
    int32_t whole = y > -16777216.0F && y < 16777216.0F ? (int32_t)y : 0;
    if (y == 0 || x == 0 || (x < 0 && y > -16777216.0F && y < 16777216.0F && (float)whole != y)) {
        return y == 0 ? 1.0F : 0.0F;
    }
    double size = x < 0 ? -(double)x : x;
    float result =
        size == 1 ? 1 : exponential(times(size > FLT_MAX ? DBL_MAX : logarithm(size), y));
    return x < 0 && whole % 2 != 0 ? -result : result;
}
