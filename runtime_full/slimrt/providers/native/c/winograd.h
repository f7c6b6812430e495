/* 3x3 convolution by Winograd's F(2x2, 3x3): tiles of 4x4 cells and the filters are both evaluated at 16
 * points, multiplied there as matrices over the channels, and interpolated into 2x2 results.
 *
 * Along one axis the points are 0, 1, -1 and infinity. Larger tiles multiply less, but only with these does
 * a result depend on its own window alone, and only these transforms are exact on whole numbers.
 */
#pragma once

#include "vector.h"

enum { SIDE = WINOGRAD_SIDE, SPAN = 4, POINTS = WINOGRAD_POINTS };
