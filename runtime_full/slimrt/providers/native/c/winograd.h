/* 3x3 convolution by Winograd's F(4x4, 3x3): tiles of 6x6 cells and the filters are both evaluated at 36
 * points, multiplied there as matrices over the channels, and interpolated into 4x4 results.
 *
 * Along one axis the points are 0, A, -A, B, -B and infinity. These round better than whole numbers do.
 */
#pragma once

#include "vector.h"

#define A 0.625f
#define B 1.5f
enum { SIDE = 4, SPAN = 6, POINTS = SPAN * SPAN };
