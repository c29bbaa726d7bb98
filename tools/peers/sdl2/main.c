// The workloads in SDL2. Which of its two ways to draw is faster depends on the workload, so both are here.

#include <SDL.h>
#include <SDL_image.h>
#include <SDL_opengl.h>

#include "../command.h"
#include "../quads.h"

enum { COPY, GEOMETRY, SOFTWARE };

// Four corners for each sprite, for SDL_RenderGeometryRaw.
typedef struct {
    Point *positions, *uvs;
    SDL_Color *colors;
    int *indices;
    Point cell_size;
} Mesh;

static void check(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", SDL_GetError());
        exit(1);
    }
}

static Mesh make_mesh(int quads, const SDL_Surface *sheet) {
    return (Mesh){
        .positions = allocate(4 * quads, sizeof(Point)),
        .uvs = allocate(4 * quads, sizeof(Point)),
        .colors = allocate(4 * quads, sizeof(SDL_Color)),
        .indices = make_indices(quads),
        .cell_size = {(float)CELL / (float)sheet->w, (float)CELL / (float)sheet->h},
    };
}

static void draw_copies(SDL_Renderer *renderer, SDL_Texture *sheet, Scene scene, Frame frame) {
    const float size = scene.size;
    for (int index = 0; index < scene.count; index++) {
        if (!update(scene, frame, index)) {
            continue;
        }
        const Sprite sprite = sprite_of(scene, frame, index);
        const SDL_Rect source = {sprite.column * CELL, sprite.row * CELL, CELL, CELL};
        if (scene.workload == BUSY) {
            const SDL_FRect area = {sprite.position.x - size / 2, sprite.position.y - size / 2, size, size};
            const double degrees = sprite.angle * DEGREES_PER_RADIAN;
            check(SDL_SetTextureColorMod(sheet, sprite.tint.r, sprite.tint.g, sprite.tint.b) == 0);
            check(SDL_RenderCopyExF(renderer, sheet, &source, &area, degrees, NULL, SDL_FLIP_NONE) == 0);
        } else {
            const SDL_FRect area = {sprite.position.x, sprite.position.y, size, size};
            check(SDL_RenderCopyF(renderer, sheet, &source, &area) == 0);
        }
    }
}

static void draw_geometry(SDL_Renderer *renderer, SDL_Texture *sheet, Scene scene, Frame frame, Mesh mesh) {
    const bool tinted = scene.workload == BUSY;
    int vertices = 0;
    for (int index = 0; index < scene.count; index++) {
        if (!update(scene, frame, index)) {
            continue;
        }
        const Sprite sprite = sprite_of(scene, frame, index);
        set_positions(&mesh.positions[vertices], scene, sprite);
        set_uvs(&mesh.uvs[vertices], mesh.cell_size, sprite);
        if (tinted) {
            const SDL_Color color = {sprite.tint.r, sprite.tint.g, sprite.tint.b, sprite.tint.a};
            for (int corner = 0; corner < 4; corner++) {
                mesh.colors[vertices + corner] = color;
            }
        }
        vertices += 4;
    }
    // A stride of zero gives every vertex the same colour.
    const SDL_Color white = {255, 255, 255, 255};
    check(SDL_RenderGeometryRaw(renderer, sheet, &mesh.positions->x, sizeof(Point), tinted ? mesh.colors : &white,
                                tinted ? sizeof(SDL_Color) : 0, &mesh.uvs->x, sizeof(Point), vertices, mesh.indices,
                                vertices / 4 * 6, sizeof(int)) == 0);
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

int main(int argc, char **argv) {
    const Arguments arguments = parse_arguments(argc, argv, "copy|geometry|software");
    const Scene scene = make_scene(arguments.workload, arguments.sprites);
    const bool software = arguments.mode == SOFTWARE;

    SDL_Renderer *renderer = software ? open_software() : open_gl();
    check(renderer && SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255) == 0);
    SDL_Surface *picture = IMG_Load(arguments.sheet);
    check(picture);
    SDL_Texture *sheet = SDL_CreateTextureFromSurface(renderer, picture);
    check(sheet && SDL_SetTextureBlendMode(sheet, SDL_BLENDMODE_BLEND) == 0);
    const Mesh mesh = arguments.mode == GEOMETRY ? make_mesh(scene.count, picture) : (Mesh){0};

    double *times = allocate(arguments.frames, sizeof(double));
    for (int number = 0; number < arguments.frames; number++) {
        const Uint64 began = SDL_GetPerformanceCounter();
        const Frame frame = make_frame(scene.workload, number);
        check(SDL_RenderClear(renderer) == 0);
        if (arguments.mode == GEOMETRY) {
            draw_geometry(renderer, sheet, scene, frame, mesh);
        } else {
            draw_copies(renderer, sheet, scene, frame);
        }
        check(SDL_RenderFlush(renderer) == 0);
        if (!software) {
            glFinish();
        }
        times[number] = (double)(SDL_GetPerformanceCounter() - began) * 1000 / (double)SDL_GetPerformanceFrequency();
    }
    if (arguments.capture) {
        capture(renderer, arguments.capture);
    }
    report(&arguments, software ? "SDL's software renderer" : (const char *)glGetString(GL_RENDERER), times);
    free(times);
    SDL_Quit();
    return 0;
}
