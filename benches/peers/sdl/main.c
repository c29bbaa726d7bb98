// The workloads of docs/performance.md in SDL2. Which of its two ways to draw is faster depends on
// the workload, so both are here.

#include <SDL.h>
#include <SDL_image.h>
#include <SDL_opengl.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720, CELL = 32, CELLS = 22, COLUMNS = 8, WARM_UP_FRAMES = 3 };
enum { MAX_COUNT = 100000000 };

typedef struct {
    float x, y, vx, vy, phase;
} Member;

typedef struct {
    Member *members;
    int count;
    float size;
    bool world; // The sprites stand still, and the view moves.
} Scene;

// Four corners for each sprite, for SDL_RenderGeometryRaw.
typedef struct {
    SDL_FPoint *positions, *uvs;
    int *indices;
    SDL_FPoint cell_size;
} Mesh;

static void check(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", SDL_GetError());
        exit(1);
    }
}

static void *allocate(int count, size_t size) {
    void *memory = calloc((size_t)count, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static float between(double low, double high) {
    static Uint64 state = 1;
    state = state * 16807 % 2147483647;
    return (float)(low + (double)state / 2147483647 * (high - low));
}

static Scene make_scene(const char *workload, int count) {
    Scene scene = {
        .members = allocate(count, sizeof(Member)),
        .count = count,
        .size = strcmp(workload, "specks") == 0 ? 4 : 32,
        .world = strcmp(workload, "world") == 0,
    };
    const double spread = scene.world ? 30 : 1;
    for (Member *member = scene.members; member < scene.members + count; member++) {
        member->x = between(0, spread * (WIDTH - scene.size));
        member->y = between(0, spread * (HEIGHT - scene.size));
        member->vx = between(-2, 2);
        member->vy = between(-2, 2);
        member->phase = between(0, CELLS);
    }
    return scene;
}

static Mesh make_mesh(int quads, const SDL_Surface *sheet) {
    static const int corners[6] = {0, 1, 2, 0, 2, 3};
    Mesh mesh = {
        .positions = allocate(4 * quads, sizeof(SDL_FPoint)),
        .uvs = allocate(4 * quads, sizeof(SDL_FPoint)),
        .indices = allocate(6 * quads, sizeof(int)),
        .cell_size = {(float)CELL / (float)sheet->w, (float)CELL / (float)sheet->h},
    };
    for (int index = 0; index < 6 * quads; index++) {
        mesh.indices[index] = index / 6 * 4 + corners[index % 6];
    }
    return mesh;
}

static void set_corners(SDL_FPoint corners[4], float x, float y, SDL_FPoint size) {
    corners[0] = (SDL_FPoint){x, y};
    corners[1] = (SDL_FPoint){x + size.x, y};
    corners[2] = (SDL_FPoint){x + size.x, y + size.y};
    corners[3] = (SDL_FPoint){x, y + size.y};
}

static void step(float *position, float *velocity, float room) {
    *position += *velocity;
    if (*position < 0 || *position > room) {
        *velocity = -*velocity;
    }
}

// Measures from the middle of the view: one branch that predicts well, where two edges would not.
static bool is_in_view(float position, float corner, float side, float size) {
    return fabsf(position - (corner + (side - size) / 2)) < (side + size) / 2;
}

// Without a mesh, each sprite is one SDL_RenderCopyF.
static void draw(SDL_Renderer *renderer, SDL_Texture *sheet, Scene scene, const Mesh *mesh, int number) {
    const float played = (float)(11 * number % (60 * CELLS)) / 60;
    const float left = scene.world ? (float)(10000 + 4 * number) : 0;
    const float top = scene.world ? (float)(10000 + 2 * number) : 0;
    const float size = scene.size;
    int quads = 0;
    check(SDL_RenderClear(renderer) == 0);
    for (Member *member = scene.members; member < scene.members + scene.count; member++) {
        if (!scene.world) {
            step(&member->x, &member->vx, WIDTH - size);
            step(&member->y, &member->vy, HEIGHT - size);
        } else if (!is_in_view(member->x, left, WIDTH, size) || !is_in_view(member->y, top, HEIGHT, size)) {
            continue;
        }
        const int cell = (int)(member->phase + played) % CELLS, column = cell % COLUMNS, row = cell / COLUMNS;
        const float x = member->x - left, y = member->y - top;
        if (mesh) {
            const SDL_FPoint uv = mesh->cell_size;
            set_corners(&mesh->positions[4 * quads], x, y, (SDL_FPoint){size, size});
            set_corners(&mesh->uvs[4 * quads], (float)column * uv.x, (float)row * uv.y, uv);
            quads++;
        } else {
            const SDL_Rect source = {column * CELL, row * CELL, CELL, CELL};
            check(SDL_RenderCopyF(renderer, sheet, &source, &(SDL_FRect){x, y, size, size}) == 0);
        }
    }
    if (quads > 0) {
        const SDL_Color white = {255, 255, 255, 255};
        check(SDL_RenderGeometryRaw(renderer, sheet, &mesh->positions->x, sizeof(SDL_FPoint), &white, 0, &mesh->uvs->x,
                                    sizeof(SDL_FPoint), 4 * quads, mesh->indices, 6 * quads, sizeof(int)) == 0);
    }
    check(SDL_RenderFlush(renderer) == 0);
}

static SDL_Renderer *open_software(void) {
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    check(surface);
    return SDL_CreateSoftwareRenderer(surface);
}

static SDL_Renderer *open_gl(void) {
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
    // Naming a driver turns batching off, unless it is asked for.
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    check(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_Window *window = SDL_CreateWindow("SDL", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_HIDDEN | SDL_WINDOW_OPENGL);
    check(window);
    SDL_Renderer *renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_TARGETTEXTURE);
    check(renderer);
    SDL_Texture *target = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_TARGET, WIDTH, HEIGHT);
    check(target && SDL_SetRenderTarget(renderer, target) == 0);
    return renderer;
}

static void capture(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGBA32);
    check(image && SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, image->pixels, image->pitch) == 0);
    check(IMG_SavePNG(image, path) == 0);
    SDL_FreeSurface(image);
}

static int compare(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static bool is_one_of(const char *word, const char *first, const char *second, const char *third) {
    return strcmp(word, first) == 0 || strcmp(word, second) == 0 || strcmp(word, third) == 0;
}

// Zero for text that is not a count.
static int parse_count(const char *text) {
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    return *end == '\0' && count > 0 && count <= MAX_COUNT ? (int)count : 0;
}

int main(int argc, char **argv) {
    if (argc < 6 || !is_one_of(argv[1], "copy", "geometry", "software") ||
        !is_one_of(argv[2], "crowd", "specks", "world") || !parse_count(argv[4]) || !parse_count(argv[5])) {
        fputs("arguments: copy|geometry|software crowd|specks|world SHEET SPRITES FRAMES [CAPTURE.png]\n", stderr);
        return 2;
    }
    const bool software = strcmp(argv[1], "software") == 0, geometry = strcmp(argv[1], "geometry") == 0;
    const Scene scene = make_scene(argv[2], parse_count(argv[4]));
    const int frames = parse_count(argv[5]);

    SDL_Renderer *renderer = software ? open_software() : open_gl();
    check(renderer && SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255) == 0);
    SDL_Surface *picture = IMG_Load(argv[3]);
    check(picture);
    SDL_Texture *sheet = SDL_CreateTextureFromSurface(renderer, picture);
    check(sheet && SDL_SetTextureBlendMode(sheet, SDL_BLENDMODE_BLEND) == 0);
    const Mesh mesh = geometry ? make_mesh(scene.count, picture) : (Mesh){0};

    double *times = allocate(WARM_UP_FRAMES + frames, sizeof(double));
    for (int number = 0; number < WARM_UP_FRAMES + frames; number++) {
        const Uint64 began = SDL_GetPerformanceCounter();
        draw(renderer, sheet, scene, geometry ? &mesh : NULL, number);
        if (!software) {
            glFinish();
        }
        times[number] = (double)(SDL_GetPerformanceCounter() - began) * 1000 / (double)SDL_GetPerformanceFrequency();
    }
    if (argc > 6) {
        capture(renderer, argv[6]);
    }
    qsort(times + WARM_UP_FRAMES, (size_t)frames, sizeof(double), compare);
    printf("{\"adapter\":\"%s\",\"sprites\":%d,\"frame_ms\":%.3f}\n",
           software ? "SDL's software renderer" : (const char *)glGetString(GL_RENDERER), scene.count,
           times[WARM_UP_FRAMES + frames / 2]);
    free(times);
    SDL_Quit();
    return 0;
}
