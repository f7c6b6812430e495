/* Each row's class probabilities p, from the chance that the first class of each pair beats the second.
 *
 * The second method of Wu, Lin and Weng (2004): coordinate descent on p'Qp, with p summing to 1. It stops at
 * libsvm's tolerance, which is loose enough to show in the answer.
 */
#include "kernel.h"

COMPILE_ONCE

#if KERNEL_COUPLE

enum { MAX_SWEEPS = 100 };

static float dot(const float *a, const float *b, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

static void couple_row(float *p, const float *wins, float *q, int classes) {
    float *gradient = q + classes * classes;
    for (int i = 0; i < classes; i++) p[i] = 1.0f / classes, q[i * classes + i] = 0;
    for (int i = 0; i < classes; i++)
        for (int j = i + 1; j < classes; j++) {
            float win = *wins++, loss = 1 - win;
            q[i * classes + j] = q[j * classes + i] = -win * loss;
            q[i * classes + i] += loss * loss;
            q[j * classes + j] += win * win;
        }
    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        for (int i = 0; i < classes; i++) gradient[i] = dot(q + i * classes, p, classes);
        float level = dot(p, gradient, classes);
        int is_open = 0;
        for (int i = 0; i < classes; i++) is_open |= __builtin_fabsf(gradient[i] - level) >= 0.005f / classes;
        if (level != level)
            for (int i = 0; i < classes; i++) p[i] = level;
        if (!is_open) return;
        for (int i = 0; i < classes; i++) {
            float step = (dot(p, gradient, classes) - gradient[i]) / q[i * classes + i];
            p[i] += step;
            for (int j = 0; j < classes; j++) {
                gradient[j] = (gradient[j] + step * q[i * classes + j]) / (1 + step);
                p[j] /= 1 + step;
            }
        }
    }
}

KERNEL(couple, coupling) {
    i64 classes = a->classes, pairs = classes * (classes - 1) >> 1;
    float *scratch = a->scratch + with->thread * (classes + 1) * classes;
    for (i64 row = task * a->task_rows; row < min(a->rows, (task + 1) * a->task_rows); row++)
        couple_row(a->y + row * classes, a->wins + row * pairs, scratch, classes);
    return STATUS_OK;
}

#endif
