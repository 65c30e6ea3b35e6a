# Model-written. `choice` has a template for one option, for two and for three.
# `coloured` joins a noun and its colour, whose feminine follows the slash.
# No statement may sound like what a person would say next: the robot takes it for its own voice.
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
  statements:
    found: "{}, all right."
    all_right: All right.
    not_found: I can't see {}.
    not_in_sight: I can't see what you mean.
    no_thing: I don't know which thing you mean.
    no_place: I can't tell where you mean.
    unsure: I'm not sure which one you mean.
    it_is: I think that is {}.
    they_are: I think those are {}.
    seen: I can see {}, but can't tell you more.
    unknown: I don't know what that is.
    remembered: I'll remember it as {}.
    declined: All right, I won't.
    leaving_it: Understood, I will keep away from it.
    stopping: Understood, I am stopping.
    no_image: I can't see anything right now.
    error: Sorry, something went wrong.
    busy: That is too much at once for me.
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
  indefinite_articles: {m: "ein ", f: "eine ", n: "ein ", mp: "", fp: "", np: ""}
  coloured: "{1} {0}"
  colours: {
    red: rote, orange: orangefarbene, yellow: gelbe, green: grüne, blue: blaue,
    purple: lilafarbene, pink: rosafarbene, brown: braune, black: schwarze, white: weiße, grey: graue}
  statements:
    found: "{}, alles klar."
    all_right: Alles klar.
    not_found: Ich sehe {} nicht.
    not_in_sight: Ich sehe nicht, was du meinst.
    no_thing: Ich weiß nicht, welchen Gegenstand du meinst.
    no_place: Ich erkenne nicht, welche Stelle du meinst.
    unsure: Ich bin nicht sicher, welches du meinst.
    it_is: Ich glaube, das ist {}.
    they_are: Ich glaube, das sind {}.
    seen: Ich sehe {}, kann aber nicht mehr dazu sagen.
    unknown: Ich weiß nicht, was das ist.
    remembered: Ich merke es mir als {}.
    declined: Gut, dann nicht.
    leaving_it: Verstanden, ich halte mich davon fern.
    stopping: Verstanden, ich halte an.
    no_image: Ich sehe gerade nichts.
    error: Entschuldigung, etwas ist schiefgegangen.
    busy: Das ist mir zu viel auf einmal.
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
  indefinite_articles: {m: "un ", f: "una ", mp: "unos ", fp: "unas "}
  coloured: "{0} {1}"
  colours: {
    red: rojo/roja, orange: naranja, yellow: amarillo/amarilla, green: verde, blue: azul,
    purple: morado/morada, pink: rosa, brown: marrón, black: negro/negra, white: blanco/blanca, grey: gris}
  statements:
    found: "{}, de acuerdo."
    all_right: De acuerdo.
    not_found: No veo {}.
    not_in_sight: No veo a qué te refieres.
    no_thing: No sé a qué objeto te refieres.
    no_place: No sé a qué lugar te refieres.
    unsure: No tengo claro a cuál te refieres.
    it_is: Creo que es {}.
    they_are: Creo que son {}.
    seen: Veo {}, pero no puedo decirte más.
    unknown: No sé qué es eso.
    remembered: Lo recordaré como {}.
    declined: De acuerdo, no lo haré.
    leaving_it: Entendido, no me acercaré.
    stopping: Entendido, me detengo.
    no_image: Ahora mismo no veo nada.
    error: Lo siento, algo ha fallado.
    busy: Son demasiadas cosas a la vez.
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
  indefinite_articles: {m: "un ", f: "une ", mp: "des ", fp: "des "}
  coloured: "{0} {1}"
  colours: {
    red: rouge, orange: orange, yellow: jaune, green: vert/verte, blue: bleu/bleue,
    purple: violet/violette, pink: rose, brown: marron, black: noir/noire, white: blanc/blanche, grey: gris/grise}
  statements:
    found: "{}, d'accord."
    all_right: D'accord.
    not_found: Je ne vois pas {}.
    not_in_sight: Je ne vois pas ce que tu désignes.
    no_thing: Je ne sais pas de quel objet tu parles.
    no_place: Je ne sais pas de quel endroit tu parles.
    unsure: Je ne sais pas bien lequel tu veux dire.
    it_is: Je crois que c'est {}.
    they_are: Je crois que ce sont {}.
    seen: Je vois {}, mais je ne peux pas en dire plus.
    unknown: Je ne sais pas ce que c'est.
    remembered: Je le retiens sous le nom {}.
    declined: D'accord, je ne le ferai pas.
    leaving_it: Compris, je ne m'en approcherai pas.
    stopping: Compris, je m'arrête.
    no_image: Je ne vois rien pour le moment.
    error: Pardon, il y a eu un problème.
    busy: C'est trop de choses à la fois.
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
  indefinite_articles: {m: "un ", f: "una ", mp: "dei ", fp: "delle "}
  coloured: "{0} {1}"
  colours: {
    red: rosso/rossa, orange: arancione, yellow: giallo/gialla, green: verde, blue: blu,
    purple: viola, pink: rosa, brown: marrone, black: nero/nera, white: bianco/bianca, grey: grigio/grigia}
  statements:
    found: "{}, va bene."
    all_right: Va bene.
    not_found: Non vedo {}.
    not_in_sight: Non vedo quello che intendi.
    no_thing: Non so quale oggetto intendi.
    no_place: Non capisco quale punto intendi.
    unsure: Non so bene quale intendi.
    it_is: Credo che sia {}.
    they_are: Credo che siano {}.
    seen: Vedo {}, ma non so dirti di più.
    unknown: Non so che cosa sia.
    remembered: Lo ricorderò come {}.
    declined: Va bene, non lo farò.
    leaving_it: Ho capito, ne starò alla larga.
    stopping: Ho capito, mi fermo.
    no_image: In questo momento non vedo niente.
    error: Scusa, qualcosa è andato storto.
    busy: Sono troppe cose insieme.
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
  coloured: "{1}{0}"
  colours: {
    red: 赤い, orange: オレンジ色の, yellow: 黄色い, green: 緑の, blue: 青い,
    purple: 紫の, pink: ピンクの, brown: 茶色い, black: 黒い, white: 白い, grey: 灰色の}
  statements:
    found: "{}ですね、わかりました。"
    all_right: わかりました。
    not_found: "{}が見当たりません。"
    not_in_sight: おっしゃるものが見当たりません。
    no_thing: 何のことかわかりません。
    no_place: どこのことかわかりません。
    unsure: どれのことか自信がありません。
    it_is: "{}だと思います。"
    they_are: "{}だと思います。"
    seen: "{}は見えますが、それ以上はわかりません。"
    unknown: それが何かわかりません。
    remembered: 「{}」として覚えました。
    declined: では、やめておきます。
    leaving_it: 承知しました、近づきません。
    stopping: 承知しました、停止します。
    no_image: 今は何も見えません。
    error: すみません、問題が起きました。
    busy: 一度には対応できません。
