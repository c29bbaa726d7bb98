// The arguments and the report that compare.py expects of a peer, for those that are written in C.

#ifndef COMMAND_H
#define COMMAND_H

#include <string.h>

#include "workload.h"

enum { WARM_UP_FRAMES = 3, MAX_COUNT = 100000000 };

typedef struct {
    int mode; // An index into the peer's ways to draw.
    Workload workload;
    const char *sheet;
    int sprites;
    int frames;          // Those that warm up are included.
    const char *capture; // Null if there is to be none.
} Arguments;

// The word's index in a list such as "a|b|c", or -1.
static inline int find_word(const char *word, const char *list) {
    for (int index = 0;; index++) {
        const size_t length = strcspn(list, "|");
        if (length == strlen(word) && strncmp(word, list, length) == 0) {
            return index;
        }
        if (list[length] == '\0') {
            return -1;
        }
        list += length + 1;
    }
}

// Zero for text that is not a count.
static inline int parse_count(const char *text) {
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    return *end == '\0' && count > 0 && count <= MAX_COUNT ? (int)count : 0;
}

// `modes` lists the peer's ways to draw, as in "copy|geometry". Bad arguments end the program.
static inline Arguments parse_arguments(int argc, char *const *argv, const char *modes) {
    const char *workloads = "crowd|specks|world|busy";
    if (argc < 6 || find_word(argv[1], modes) < 0 || find_word(argv[2], workloads) < 0 || !parse_count(argv[4]) ||
        !parse_count(argv[5])) {
        fprintf(stderr, "arguments: %s %s SHEET SPRITES FRAMES [CAPTURE.png]\n", modes, workloads);
        exit(2);
    }
    return (Arguments){
        .mode = find_word(argv[1], modes),
        .workload = (Workload)find_word(argv[2], workloads),
        .sheet = argv[3],
        .sprites = parse_count(argv[4]),
        .frames = WARM_UP_FRAMES + parse_count(argv[5]),
        .capture = argc > 6 ? argv[6] : NULL,
    };
}

static inline int compare_times(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// Prints the median of the frames' times, which it reorders.
static inline void report(const Arguments *arguments, const char *adapter, double *milliseconds) {
    const int measured = arguments->frames - WARM_UP_FRAMES;
    qsort(milliseconds + WARM_UP_FRAMES, (size_t)measured, sizeof(double), compare_times);
    printf("{\"adapter\":\"%s\",\"sprites\":%d,\"frame_ms\":%.3f}\n", adapter, arguments->sprites,
           milliseconds[WARM_UP_FRAMES + measured / 2]);
}

#endif
