"""The most that the bot takes in and gives out. Cheap to import."""

MAX_BYTES = 100 * 2**20
MAX_PIXELS = 80_000_000  # of a still
MAX_FRAME_PIXELS = 4096 * 2304  # of each frame of an animation or video
MAX_FRAMES = 3600
MAX_SECONDS = 60  # of a video
# Frames times pixels, which is what decoding costs. Video decoders are the faster ones.
MAX_ANIMATION_PIXELS = 2_000_000_000
MAX_VIDEO_PIXELS = 8_000_000_000
MAX_CAPTION_CHARS = 1000
MAX_OUTPUT_BYTES = 50 * 2**20  # where the destination states no limit
