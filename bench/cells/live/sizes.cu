constexpr int TILE = 16, N = 128;
