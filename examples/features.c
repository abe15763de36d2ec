/* A tiny evaluation that is not Counterweight's, and writes its features for the fitter.
 *
 *     tuner export RUN --to positions.csv --format csv
 *     cc examples/features.c -o features && ./features < positions.csv > features.txt
 *     tuner fit --features features.txt --out fit
 *     tuner export fit --to weights.h
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KINDS };
static const char LETTERS[] = "pnbrq";
static const char *NAMES[KINDS] = {"pawn", "knight", "bishop", "rook", "queen"};
static const int VALUES[KINDS] = {100, 300, 300, 500, 900};
static const int PHASES[KINDS] = {0, 1, 1, 2, 4};

int main(void) {
    for (int kind = 0; kind < KINDS; kind++)
        printf("weight material.%s %d\n", NAMES[kind], VALUES[kind]);
    printf("weight bishop_pair 0 0\n"); /* Two values: for the opening and for the ending. */

    char line[256], fen[128], result[8];
    while (fgets(line, sizeof line, stdin)) {
        if (sscanf(line, "%127[^,],%7[01.5]", fen, result) != 2)
            continue;
        int men[2][KINDS] = {{0}}, pieces = 0;
        for (const char *square = fen; *square && *square != ' '; square++) {
            const char *letter = strchr(LETTERS, tolower(*square));
            if (letter) {
                men[islower(*square) != 0][letter - LETTERS]++;
                pieces += PHASES[letter - LETTERS];
            }
        }
        const char *game = strtok(strrchr(line, ',') + 1, "\r\n");
        int eval = 0; /* The engine's own score for White, which the features must add up to. */
        for (int kind = 0; kind < KINDS; kind++)
            eval += VALUES[kind] * (men[0][kind] - men[1][kind]);
        double phase = pieces < 24 ? 1 - pieces / 24.0 : 0;
        printf("%s phase=%.4f game=%s eval=%d", result, phase, game, eval);
        for (int kind = 0; kind < KINDS; kind++)
            printf(" material.%s:%d", NAMES[kind], men[0][kind] - men[1][kind]);
        printf(" bishop_pair:%d\n", (men[0][BISHOP] > 1) - (men[1][BISHOP] > 1));
    }
    return 0;
}
