// The workloads in SDL3's GL renderer, with a call for each sprite or with one call for all of them.

#include <SDL3/SDL.h>
#include <SDL3/SDL_opengl.h>

#include "../command.h"
#include "../quads.h"

enum { TEXTURE, GEOMETRY };

// Four corners for each sprite, for SDL_RenderGeometryRaw.
typedef struct {
    Point *positions, *uvs;
    SDL_FColor *colors;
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
        .colors = allocate(4 * quads, sizeof(SDL_FColor)),
        .indices = make_indices(quads),
        .cell_size = {(float)CELL / (float)sheet->w, (float)CELL / (float)sheet->h},
    };
}

static SDL_FColor float_color(Tint tint) {
    const float unit = 1.0F / 255;
    return (SDL_FColor){tint.r * unit, tint.g * unit, tint.b * unit, tint.a * unit};
}

static void draw_textures(SDL_Renderer *renderer, SDL_Texture *sheet, Scene scene, Frame frame) {
    const float size = scene.size;
    for (int index = 0; index < scene.count; index++) {
        if (!update(scene, frame, index)) {
            continue;
        }
        const Sprite sprite = sprite_of(scene, frame, index);
        const SDL_FRect source = {(float)(sprite.column * CELL), (float)(sprite.row * CELL), CELL, CELL};
        if (scene.workload == BUSY) {
            const SDL_FRect area = {sprite.position.x - size / 2, sprite.position.y - size / 2, size, size};
            const SDL_FColor color = float_color(sprite.tint);
            const double degrees = sprite.angle * DEGREES_PER_RADIAN;
            check(SDL_SetTextureColorModFloat(sheet, color.r, color.g, color.b));
            check(SDL_RenderTextureRotated(renderer, sheet, &source, &area, degrees, NULL, SDL_FLIP_NONE));
        } else {
            const SDL_FRect area = {sprite.position.x, sprite.position.y, size, size};
            check(SDL_RenderTexture(renderer, sheet, &source, &area));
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
            const SDL_FColor color = float_color(sprite.tint);
            for (int corner = 0; corner < 4; corner++) {
                mesh.colors[vertices + corner] = color;
            }
        }
        vertices += 4;
    }
    // A stride of zero gives every vertex the same colour.
    const SDL_FColor white = {1, 1, 1, 1};
    check(SDL_RenderGeometryRaw(renderer, sheet, &mesh.positions->x, sizeof(Point), tinted ? mesh.colors : &white,
                                tinted ? sizeof(SDL_FColor) : 0, &mesh.uvs->x, sizeof(Point), vertices, mesh.indices,
                                vertices / 4 * 6, sizeof(int)));
}

static SDL_Renderer *open_gl(void) {
    check(SDL_Init(SDL_INIT_VIDEO));
    SDL_Window *window = SDL_CreateWindow("SDL", WIDTH, HEIGHT, SDL_WINDOW_HIDDEN | SDL_WINDOW_OPENGL);
    check(window);
    SDL_Renderer *renderer = SDL_CreateRenderer(window, "opengl");
    check(renderer);
    SDL_Texture *target = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_TARGET, WIDTH, HEIGHT);
    check(target && SDL_SetRenderTarget(renderer, target) && SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255));
    // Otherwise SDL reads every texture coordinate to choose between clamping and wrapping.
    check(SDL_SetRenderTextureAddressMode(renderer, SDL_TEXTURE_ADDRESS_CLAMP, SDL_TEXTURE_ADDRESS_CLAMP));
    return renderer;
}

static void capture(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *image = SDL_RenderReadPixels(renderer, NULL);
    check(image && SDL_SavePNG(image, path));
    SDL_DestroySurface(image);
}

int main(int argc, char **argv) {
    const Arguments arguments = parse_arguments(argc, argv, "texture|geometry");
    const Scene scene = make_scene(arguments.workload, arguments.sprites);

    SDL_Renderer *renderer = open_gl();
    SDL_Surface *picture = SDL_LoadPNG(arguments.sheet);
    check(picture);
    SDL_Texture *sheet = SDL_CreateTextureFromSurface(renderer, picture);
    check(sheet && SDL_SetTextureBlendMode(sheet, SDL_BLENDMODE_BLEND));
    const Mesh mesh = arguments.mode == GEOMETRY ? make_mesh(scene.count, picture) : (Mesh){0};

    double *times = allocate(arguments.frames, sizeof(double));
    for (int number = 0; number < arguments.frames; number++) {
        const Uint64 began = SDL_GetTicksNS();
        const Frame frame = make_frame(scene.workload, number);
        check(SDL_RenderClear(renderer));
        if (arguments.mode == GEOMETRY) {
            draw_geometry(renderer, sheet, scene, frame, mesh);
        } else {
            draw_textures(renderer, sheet, scene, frame);
        }
        check(SDL_FlushRenderer(renderer));
        glFinish();
        times[number] = (double)(SDL_GetTicksNS() - began) / 1e6;
    }
    if (arguments.capture) {
        capture(renderer, arguments.capture);
    }
    report(&arguments, (const char *)glGetString(GL_RENDERER), times);
    free(times);
    SDL_Quit();
    return 0;
}
