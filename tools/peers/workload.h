// The workloads as docs/performance.md defines them, shared by the peers that are written in C.

#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720, CELL = 32, CELLS = 22, COLUMNS = 8 };

#define DEGREES_PER_RADIAN 57.29577951F

typedef enum { CROWD, SPECKS, WORLD, BUSY } Workload;

typedef struct {
    float x, y;
} Point;

typedef struct {
    uint8_t r, g, b, a;
} Tint;

typedef struct {
    float x, y, vx, vy, phase;
} Member;

typedef struct {
    Workload workload;
    Member *members;
    int count;
    float size;
} Scene;

// What all sprites have in common during one frame.
typedef struct {
    Point corner; // The top-left corner of the view.
    float played, turned;
} Frame;

// What to draw for a member.
typedef struct {
    Point position; // On the screen: the centre in busy, and otherwise the top-left corner.
    int column, row;
    float angle; // Clockwise, in radians. Only busy uses this and the tint.
    Tint tint;
} Sprite;

static inline void *allocate(int count, size_t size) {
    void *memory = calloc((size_t)count, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static inline float between(double low, double high) {
    static uint64_t state = 1;
    state = state * 16807 % 2147483647;
    return (float)(low + (double)state / 2147483647 * (high - low));
}

static inline Scene make_scene(Workload workload, int count) {
    Scene scene = {
        .workload = workload,
        .members = allocate(count, sizeof(Member)),
        .count = count,
        .size = workload == SPECKS || workload == BUSY ? 4 : 32,
    };
    const double spread = workload == WORLD ? 30 : 1;
    for (Member *member = scene.members; member < scene.members + count; member++) {
        member->x = between(0, spread * (WIDTH - scene.size));
        member->y = between(0, spread * (HEIGHT - scene.size));
        member->vx = between(-2, 2);
        member->vy = between(-2, 2);
        member->phase = between(0, CELLS);
    }
    return scene;
}

static inline Frame make_frame(Workload workload, int number) {
    const float k = (float)number;
    return (Frame){
        .corner = workload == WORLD ? (Point){10000 + 4 * k, 10000 + 2 * k} : (Point){0, 0},
        .played = (float)(11 * number % (60 * CELLS)) / 60,
        .turned = 0.05F * k,
    };
}

static inline void step(float *position, float *velocity, float room) {
    *position += *velocity;
    if (*position < 0 || *position > room) {
        *velocity = -*velocity;
    }
}

// Measures from the middle of the view: one branch that predicts well, where two edges would not.
static inline bool is_in_view(float position, float corner, float side, float size) {
    return fabsf(position - (corner + (side - size) / 2)) < (side + size) / 2;
}

// Moves a member, and returns whether it is in view. In world the members stand still, and the view moves.
static inline bool update(Scene scene, Frame frame, int index) {
    Member *member = &scene.members[index];
    if (scene.workload == WORLD) {
        return is_in_view(member->x, frame.corner.x, WIDTH, scene.size) &&
               is_in_view(member->y, frame.corner.y, HEIGHT, scene.size);
    }
    step(&member->x, &member->vx, WIDTH - scene.size);
    step(&member->y, &member->vy, HEIGHT - scene.size);
    return true;
}

static inline Sprite sprite_of(Scene scene, Frame frame, int index) {
    const Member *member = &scene.members[index];
    const int cell = (int)(member->phase + frame.played) % CELLS;
    return (Sprite){
        .position = {member->x - frame.corner.x, member->y - frame.corner.y},
        .column = cell % COLUMNS,
        .row = cell / COLUMNS,
        .angle = member->phase + frame.turned,
        .tint = {(uint8_t)(index | 128), (uint8_t)(index >> 3 | 128), 255, 255},
    };
}

#endif
