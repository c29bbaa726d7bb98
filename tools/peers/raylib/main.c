// The workloads in raylib, with DrawTexturePro or with quads sent straight to rlgl, the batch beneath it.

#include <GL/gl.h>
#include <raylib.h>
#include <rlgl.h>

#include "../command.h"
#include "../quads.h"

enum { TEXTURE, RLGL };

static void check(bool succeeded, const char *action) {
    if (!succeeded) {
        fprintf(stderr, "cannot %s\n", action);
        exit(1);
    }
}

static void draw_textures(Texture2D sheet, Scene scene, Frame frame) {
    const float size = scene.size;
    for (int index = 0; index < scene.count; index++) {
        if (!update(scene, frame, index)) {
            continue;
        }
        const Sprite sprite = sprite_of(scene, frame, index);
        const Rectangle source = {(float)(sprite.column * CELL), (float)(sprite.row * CELL), CELL, CELL};
        const Rectangle area = {sprite.position.x, sprite.position.y, size, size};
        if (scene.workload == BUSY) {
            const Color tint = {sprite.tint.r, sprite.tint.g, sprite.tint.b, sprite.tint.a};
            DrawTexturePro(sheet, source, area, (Vector2){size / 2, size / 2}, sprite.angle * DEGREES_PER_RADIAN, tint);
        } else {
            DrawTexturePro(sheet, source, area, (Vector2){0, 0}, 0, WHITE);
        }
    }
}

// rlgl draws its batch whenever it is full, so one rlBegin serves for any number of quads.
static void draw_quads(Texture2D sheet, Scene scene, Frame frame) {
    const Point cell_size = {(float)CELL / (float)sheet.width, (float)CELL / (float)sheet.height};
    rlSetTexture(sheet.id);
    rlBegin(RL_QUADS);
    rlColor4ub(255, 255, 255, 255);
    for (int index = 0; index < scene.count; index++) {
        if (!update(scene, frame, index)) {
            continue;
        }
        const Sprite sprite = sprite_of(scene, frame, index);
        Point positions[4], uvs[4];
        set_positions(positions, scene, sprite);
        set_uvs(uvs, cell_size, sprite);
        if (scene.workload == BUSY) {
            rlColor4ub(sprite.tint.r, sprite.tint.g, sprite.tint.b, sprite.tint.a);
        }
        // Anticlockwise, since raylib culls back faces.
        for (int corner = 3; corner >= 0; corner--) {
            rlTexCoord2f(uvs[corner].x, uvs[corner].y);
            rlVertex2f(positions[corner].x, positions[corner].y);
        }
    }
    rlEnd();
    rlSetTexture(0);
}

static void capture(RenderTexture2D target, const char *path) {
    Image image = LoadImageFromTexture(target.texture);
    ImageFlipVertical(&image);
    // raylib blends alpha as it does colour, which leaves the target translucent.
    ImageFormat(&image, PIXELFORMAT_UNCOMPRESSED_R8G8B8);
    check(ExportImage(image, path), "save the capture");
    UnloadImage(image);
}

int main(int argc, char **argv) {
    const Arguments arguments = parse_arguments(argc, argv, "texture|rlgl");
    const Scene scene = make_scene(arguments.workload, arguments.sprites);

    SetTraceLogLevel(LOG_ERROR);
    SetConfigFlags(FLAG_WINDOW_HIDDEN);
    InitWindow(WIDTH, HEIGHT, "raylib");
    check(IsWindowReady(), "open a window");
    const Texture2D sheet = LoadTexture(arguments.sheet);
    check(IsTextureValid(sheet), "load the sheet");
    SetTextureFilter(sheet, TEXTURE_FILTER_BILINEAR);
    SetTextureWrap(sheet, TEXTURE_WRAP_CLAMP);
    const RenderTexture2D target = LoadRenderTexture(WIDTH, HEIGHT);
    check(IsRenderTextureValid(target), "create the target");

    // There is no EndDrawing, which would also present the window.
    double *times = allocate(arguments.frames, sizeof(double));
    for (int number = 0; number < arguments.frames; number++) {
        const double began = GetTime();
        const Frame frame = make_frame(scene.workload, number);
        BeginTextureMode(target);
        ClearBackground(BLACK);
        if (arguments.mode == RLGL) {
            draw_quads(sheet, scene, frame);
        } else {
            draw_textures(sheet, scene, frame);
        }
        EndTextureMode();
        glFinish();
        times[number] = (GetTime() - began) * 1000;
    }
    if (arguments.capture) {
        capture(target, arguments.capture);
    }
    report(&arguments, (const char *)glGetString(GL_RENDERER), times);
    free(times);
    CloseWindow();
    return 0;
}
