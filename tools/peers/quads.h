// The geometry of sprites, for the C peers' calls that take vertices. Corners go clockwise from the top left.

#ifndef QUADS_H
#define QUADS_H

#include "workload.h"

static inline void set_corners(Point corners[4], Point top_left, Point size) {
    corners[0] = top_left;
    corners[1] = (Point){top_left.x + size.x, top_left.y};
    corners[2] = (Point){top_left.x + size.x, top_left.y + size.y};
    corners[3] = (Point){top_left.x, top_left.y + size.y};
}

static inline void set_rotated_corners(Point corners[4], Point centre, float size, float angle) {
    const float cosine = cosf(angle) * size / 2, sine = sinf(angle) * size / 2;
    const float sum = cosine + sine, difference = cosine - sine;
    corners[0] = (Point){centre.x - difference, centre.y - sum};
    corners[1] = (Point){centre.x + sum, centre.y - difference};
    corners[2] = (Point){centre.x + difference, centre.y + sum};
    corners[3] = (Point){centre.x - sum, centre.y + difference};
}

static inline void set_positions(Point corners[4], Scene scene, Sprite sprite) {
    if (scene.workload == BUSY) {
        set_rotated_corners(corners, sprite.position, scene.size, sprite.angle);
    } else {
        set_corners(corners, sprite.position, (Point){scene.size, scene.size});
    }
}

// `cell_size` is in texture coordinates.
static inline void set_uvs(Point corners[4], Point cell_size, Sprite sprite) {
    set_corners(corners, (Point){(float)sprite.column * cell_size.x, (float)sprite.row * cell_size.y}, cell_size);
}

static inline int *make_indices(int quads) {
    static const int corners[6] = {0, 1, 2, 0, 2, 3};
    int *indices = allocate(6 * quads, sizeof(int));
    for (int index = 0; index < 6 * quads; index++) {
        indices[index] = index / 6 * 4 + corners[index % 6];
    }
    return indices;
}

#endif
