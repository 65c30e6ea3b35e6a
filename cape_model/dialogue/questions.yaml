# Model-written. `choice` has a template for one option, for two and for three.
en:
  which: Which one do you mean?
  get: "Shall I get {}?"
  remember: "Shall I remember {} as '{}'?"
  that: that
  choice: ["Do you mean {}?", "{} or {}?", "{}, {} or {}?"]
  traits: {
    left: the one on my left, middle: the one in the middle, right: the one on my right,
    top: the upper one, bottom: the lower one, big: the big one, small: the small one,
    red: the red one, orange: the orange one, yellow: the yellow one, green: the green one,
    blue: the blue one, purple: the purple one, pink: the pink one, brown: the brown one,
    black: the black one, white: the white one, grey: the grey one}
de:
  which: Welches meinst du?
  get: "Soll ich {} holen?"
  remember: "Soll ich mir {} als „{}“ merken?"
  that: das
  choice: ["Ist es {}?", "{} oder {}?", "{}, {} oder {}?"]
  articles: {m: "der ", f: "die ", n: "das ", mp: "die ", fp: "die ", np: "die "}
  object_articles: {m: "den ", f: "die ", n: "das ", mp: "die ", fp: "die ", np: "die "}
  traits: {
    left: das von mir aus links, middle: das in der Mitte, right: das von mir aus rechts,
    top: das obere, bottom: das untere, big: das große, small: das kleine,
    red: das rote, orange: das orangefarbene, yellow: das gelbe, green: das grüne,
    blue: das blaue, purple: das lilafarbene, pink: das rosafarbene, brown: das braune,
    black: das schwarze, white: das weiße, grey: das graue}
es:
  which: ¿Cuál quieres decir?
  get: "¿Quieres que traiga {}?"
  remember: "¿Quieres que recuerde {} como «{}»?"
  that: eso
  choice: ["¿Quieres decir {}?", "¿{} o {}?", "¿{}, {} o {}?"]
  articles: {m: "el ", f: "la ", mp: "los ", fp: "las "}
  traits: {
    left: el de mi izquierda, middle: el del medio, right: el de mi derecha,
    top: el de arriba, bottom: el de abajo, big: el grande, small: el pequeño,
    red: el rojo, orange: el naranja, yellow: el amarillo, green: el verde,
    blue: el azul, purple: el morado, pink: el rosa, brown: el marrón,
    black: el negro, white: el blanco, grey: el gris}
fr:
  which: Lequel veux-tu dire ?
  get: "Dois-je aller chercher {} ?"
  remember: "Dois-je retenir {} sous le nom « {} » ?"
  that: ça
  choice: ["Tu veux dire {} ?", "{} ou {} ?", "{}, {} ou {} ?"]
  articles: {m: "le ", f: "la ", mp: "les ", fp: "les "}
  traits: {
    left: celui à ma gauche, middle: celui du milieu, right: celui à ma droite,
    top: celui du haut, bottom: celui du bas, big: le grand, small: le petit,
    red: le rouge, orange: celui qui est orange, yellow: le jaune, green: le vert,
    blue: le bleu, purple: le violet, pink: le rose, brown: le marron,
    black: le noir, white: le blanc, grey: le gris}
it:
  which: Quale intendi?
  get: "Devo prendere {}?"
  remember: "Devo ricordare {} come «{}»?"
  that: quello
  choice: ["Intendi {}?", "{} o {}?", "{}, {} o {}?"]
  articles: {m: "il ", f: "la ", mp: "i ", fp: "le "}
  traits: {
    left: quello alla mia sinistra, middle: quello in mezzo, right: quello alla mia destra,
    top: quello in alto, bottom: quello in basso, big: quello grande, small: quello piccolo,
    red: quello rosso, orange: quello arancione, yellow: quello giallo, green: quello verde,
    blue: quello blu, purple: quello viola, pink: quello rosa, brown: quello marrone,
    black: quello nero, white: quello bianco, grey: quello grigio}
ja:
  which: どれのことですか？
  get: "{}を取りましょうか？"
  remember: "{}を「{}」として覚えましょうか？"
  that: それ
  choice: ["{}ですか？", "{}ですか、{}ですか？", "{}ですか、{}ですか、{}ですか？"]
  articles: {"": ""}
  traits: {
    left: 私から見て左のもの, middle: 真ん中のもの, right: 私から見て右のもの,
    top: 上のもの, bottom: 下のもの, big: 大きい方, small: 小さい方,
    red: 赤いもの, orange: オレンジ色のもの, yellow: 黄色いもの, green: 緑のもの,
    blue: 青いもの, purple: 紫のもの, pink: ピンクのもの, brown: 茶色いもの,
    black: 黒いもの, white: 白いもの, grey: 灰色のもの}
