"""What "that one" may be, for a detector that must be given names."""

# The nouns that recur in YouRefIt's training sentences, and COCO's indoor classes.
_LISTED = """
apple, ashtray, backpack, bag, ball, banana, basket, bed, bench, bicycle, blanket, board, book,
bottle, bowl, box, broccoli, brush, cabinet, cake, calculator, calendar, can, candle, card, carrot,
case, cat, cell phone, chair, charger, clock, closet, coffee maker, comb, computer, computer mouse,
container, couch, cube, cup, cupboard, curtain, cushion, deodorant, desk, detergent, dispenser, dog,
donut, door, drawer, dresser, dumbbell, earphones, fan, faucet, flask, flowers, fork,
game controller, glass, glasses, gloves, guitar, hair drier, hairbrush, handbag, hat, headphones,
heater, jacket, jar, jug, kettle, keyboard, keys, knife, lamp, laptop, lid, lighter, lock, lotion,
marker, mask, mat, microwave, mirror, monitor, mug, napkin, notebook, orange, oven, painting, pan,
paper, paper roll, pen, pencil, perfume, picture frame, pillow, pitcher, pizza, plant, plate,
poster, pot, printer, purse, refrigerator, remote control, rice cooker, ruler, sandwich, scissors,
shaker, shelf, shirt, shoe, sink, soap, socks, speaker, spoon, stapler, stove, stuffed animal,
suitcase, sunglasses, switch, table, tablet, tape, teddy bear, telephone, toaster, toilet,
toothbrush, toothpaste, towel, toy, trash can, tray, tv, umbrella, vase, wallet, watch, window,
wine glass
"""
THINGS = tuple(name.strip() for name in _LISTED.split(","))

# Model-written. The detectors know a few of each row, and give those names to all the others.
_ALIKE = """
apple, orange, peach, pear, plum, tomato, lemon, onion, potato
banana, carrot, cucumber, sausage, corn
donut, bagel, muffin, cookie
"""
LOOK_ALIKES = tuple(tuple(row.split(", ")) for row in _ALIKE.strip().splitlines())
