# Model-written Spanish. grammar.py explains the notation.
contractions: {de el: del, a el: al}
filler: eh; em; pues; bueno; vale; a ver; oye; mira; y; ahora; entonces; perdona; venga; sí; gracias; o sea; por cierto; disculpa; espera
open: ;;;;;;;; $name,; (oye|hola|eh|vale|buenos días) $name,; por favor,; $filler,; $filler,; $reason,
reason: tengo (sed|hambre|frío|prisa); no llego; hazme un favor; cuando puedas; si no te importa; estoy cansada; no me puedo levantar
close: ;;;;;;; , por favor; por favor; , porfa; , gracias; , $name; , ¿vale?; ahora; un momento; con cuidado; , $reason; , anda
o: <o/a>
el: <el/la>; <el/la>; <el/la>; <el/la>; <ese/esa>; <ese/esa>; <este/esta>; <aquel/aquella>; [mi:whose]; <un/una>; ([(tu|su|nuestr$o):whose]|<el/la>)
colour: "[roj$o:red]; [(naranja|anaranjad$o):orange]; [(amarill|amarill|dorad)$o:yellow]; [verde:green]; [(azul|azul|celeste):blue]; [(morad$o|violeta|lila):purple]; [(rosa|rosad$o):pink]; [marrón:brown]; [negr$o:black]; [blanc$o:white]; [(gris|platead$o):grey]; [roj$o:red]; [azul:blue] [(oscuro|claro):looks]"
adjective: (vací|llen|suci|limpi|viej|nuev|redond|cuadrad|rot|abiert|mojad|oscur|rayad|larg|metálic)$o; (vací|suci|llen)$o; (transparente|brillante|a rayas|de rayas|de lunares|de cuadros|de colores); de (madera|plástico|cristal|metal|papel|cuero|cartón)
size: (|más) [grande:big]; (|más) [(pequeñ|pequeñ|chic|chiquit)$o:small]; (|más) [alt$o:tall]; (|más) [(baj|cort)$o:short]
quality: $colour; $colour; $colour; [$adjective:looks]; $size; $size; $size $colour; $colour [$adjective:looks]
adj: ;;;; $quality; $quality; (|||[de (agua|leche|café|vino|cereales|galletas|té|zumo|cerveza):looks]|<ese/esa>)
noun: "[$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [($thing|$invented):n]"
many: (los|esos|estos|todos los|[mis:whose]|los dos|aquellos) [(vasos|libros|platos|zapatos|calcetines|juguetes|papeles|cojines|lápices|cubiertos|cables|plátanos|botes):ns] (||||[rojos:red]|[azules:blue]|[sucios:looks]|[blancos:white]); (las|esas|estas|todas las|[mis:whose]|unas) [(tazas|botellas|latas|llaves|cajas|manzanas|toallas|sillas|flores|pastillas|revistas|luces|galletas|cortinas):ns] (||||[rojas:red]|[verdes:green]|[vacías:looks]|[negras:black]); (las|[mis:whose]|esas) [(gafas|tijeras|gafas de sol):n]
with: "[con (el tigre|la tapa|el asa|el gato|el logo|rayas|flores|la tapa roja|la etiqueta azul|agua|el dibujo):looks]; [que tiene (un tigre|flores|una estrella):looks]"
side: (de|a) la ([izquierda:left]|[derecha:right]); de la ([izquierda:left]|[derecha:right]); (del|de en|en el) [(medio|centro):middle]; (a|de) ([mi:speaker]|[mi:speaker]|tu) ([izquierda:left]|[derecha:right]); (|que está) más [(cerca|cercan$o):near] (|de ti|de [mí:speaker]); (más [(lejos|lejan$o):far]|del [fondo:far]|de [arriba:top]|de [abajo:bottom]|de [delante:near]|de [atrás:far])
relation: "[(en|sobre|encima de):on]; [(sobre|encima de):on]; [dentro de:in]; [(debajo de|bajo):under]; [por encima de:above]; [(al lado de|junto a|cerca de):next to]; [(al lado de|junto a):next to]; a la [izquierda de:left of]; a la [derecha de:right of]; [detrás de:behind]; [(delante de|enfrente de):in front of]"
furniture: <sofá/mesa>; <estante/mesa>; <cajón/caja>; <fregadero/silla>; <armario/cama>; <escritorio/basura>; <lavavajillas/nevera>; $thing; $thing; $thing
located: (||que está|que hay) $relation {a <el/la> [$furniture:n] $adj}; (|que está) $relation {a $el [$furniture:n]}; $side; $side; $with
aside: de (ahí|allí|allá|aquí); (ahí|allí); que está (ahí|allí); de (ahí|allí); que (te señalo|estoy señalando); $source; $source; $clause; $clause; $whose
post: ;;;;;; $located; $located; $aside
plain: $el $noun $adj; $el $noun $adj; $el $noun $adj; $el $noun; $el (|, eh,) $noun; $many; (un poco de [(agua|pan|leche|sal|papel):n]|$el $noun)
deictic: "[(eso|esto|aquello):it]; [(eso|esto):it] (|de ahí|de aquí|de allí); [<ese/esa>:it] (|de ahí|de allí); [<este/esta>:it]; (esa [cosa:it]|ese [(cacharro|chisme|objeto|trasto):it]); <el/la> $quality; <el/la> $colour; ([(esos|esas|estos|aquellos):them]|esas [cosas:them])"
target: "{t $plain $post}; {t $plain $post}; {t $plain $post}; {t $plain $post}; {t $deictic}; {t ([<el/la>:it] $located|$deictic)}"
short: "{t $plain}; {t $plain}; {t $deictic}"
room: la [(cocina|habitación|sala|oficina|entrada|terraza|esquina):room]; el [(salón|baño|dormitorio|pasillo|comedor|jardín|garaje):room]
spot: "[(ahí|allí|allá|aquí|acá):spot] (|||mismo|encima|dentro); (por|para|hacia) [(allí|allá|ahí):spot]; en (ese|este) [(sitio|lugar|rincón):spot]"
goal: "{d $spot}; {d $spot}; a {d $room}; (en|en|a|sobre|encima de|dentro de|al lado de|debajo de|junto a) {d $el [$furniture:n] $adj (||||$side)}; en {d $el [$furniture:n]}; en {d el [suelo:room]}"
somebody: (esa|la|aquella) [(persona|mujer|señora|chica):n] (||de ahí|[con gafas:looks]); (ese|el|aquel) [(hombre|señor|chico|niño):n] (||[de la camisa roja:looks])
give: tráeme; tráeme; dame; dame; pásame; pásame; coge; (agarra|toma|trae|recoge); (alcánzame|acércame|búscame|enséñame|tráigame|deme|traeme|pasame|ve a por|me traes|me pasas|me das)
do: busca; encuentra; abre; cierra; lava; limpia; enciende; apaga; tira; guarda; levanta; sujeta; mira; revisa; vacía; llena; riega; mueve; quita; dobla; prende; saca; señala
doing: traerme; traerme; darme; pasarme; traer; coger; agarrar; recoger; buscar; abrir; cerrar; lavar; encender; apagar; tirar; alcanzarme; limpiar; acercarme; guardar
put: pon; pon; deja; lleva; mete; coloca; (tira|mueve|guarda|echa|cuelga|ponga)
can: puedes; podrías; me puedes; me podrías; puede; te importaría; quieres
oops: ", no,; , digo,; , perdón,; , no, espera,; , quiero decir; , mejor; , no, mejor; , bueno, no,"
errand: |
  $give $target; $give $target; $give $target; $give (|por favor|, eh,) $target; $do $target; $do $target; $can $doing $target?; $can $doing $target (|, por favor)?
  $put $short $goal; $put $short $goal; $put {t [(esto|eso):it]} $goal; $can (poner|llevar|dejar|meter) $short $goal?; (coge|toma|recoge) $target y ((ponlo|ponla|llévalo|déjala|mételo) $goal|tráemelo|dámela)
  (ve|vete|anda) (a la cocina|al salón|al baño|a la mesa) y ($give|$do) $target; (ve|vete|acércate|muévete|dirígete|vaya) (a|a|hacia|hasta) ({d $el $noun $adj}|{d $room}); (ve|vete|ponte|quédate|espera|párate|colócate|limpia) {d $spot}; $put_it $goal; (sigue|acompaña|ayuda|saluda) a {t $somebody}; (dale|llévale) $short a {d $somebody}
  (necesito|quiero|quisiera|me gustaría|busco|me hace falta|quiero que me traigas|necesito que cojas) $target; ves $target? (tráemelo|cógela|dámelo); {t $el $noun} va $goal; (no encuentro|he perdido|se me ha caído) {t $plain}, (búscalo|me ayudas|puedes buscarla); $short, (tráemelo|pásamela|tíralo)
  $give {x $plain} $oops {t $plain}; $give {x $el $noun} $oops {t $el $noun}; $give {x $el $noun $colour} $oops {t <el/la> $colour}; $give {t $plain}, no {x ($plain|<el/la> $quality)}; $give {t $plain} en vez de {x $plain}; $give {t $plain} y {t $plain}; $give {t $el $noun}, {+ <el/la> ($quality|$located)}
request: $open $errand $close
choice: <el/la> $quality; <el/la> $quality; [<el/la>:it] $located; [<el/la>:it] $side; $plain $post; $plain; <el/la> $noun; (<el/la> ([primer$o:1]|[segund$o:2]|[tercer$o:3])|el número ([uno:1]|[dos:2]|[tres:3])); ([<el/la>:it] que está|la [cosa:it]|[lo:it] que está) $relation {a [(eso|él|ella|ese):it]}; ($noun|[(ambos|ambas):both])
fragment: (||||$filler,|sí,) {t $choice} (|||, por favor); (||$name,) $target (||, por favor); {t $deictic}; {x $el $noun} $oops {t $el $noun}
nope: no; no; no, no; ese no; esa no; no, eso no; no, perdona; te equivocas; que no
meant: ;;;; quiero decir; me refiero a; quería; mejor; digo
another: (<el/la>|<el/la>|) [otr$o:other] (|||$noun)
correction: |
  $nope, $meant {t $choice}; $nope, $meant {t ($choice|$deictic)}; (|$nope,|$nope,) $meant {t $another}; (|no,) {x <el/la> $noun $adj} no, {t $choice}; no {x <el/la> $noun}, (|sino) {t <el/la> $noun}; (|no,) {x (<el/la> $quality|[(ese|esa|eso|este):it])} no; me refería a {t $choice}
  (||no,) (me refiero a|quiero decir|quería decir|digo) {t ($plain|$reply|$detailed)}; (|no,) ({x $plain} no|no {x $plain}); $nope, $meant {t ($reply|[<el/la>:it] (|que está) a su {a ([izquierda:left of]|[derecha:right of])})}
asking: |
  qué es {t [(eso|esto|aquello):it] (||de ahí)}; qué es {t $deictic}; qué son {t ([esos:them]|esas [cosas:them])}; (sabes|me dices|puedes decirme) qué es {t [(eso|esto):it]}; (de quién es|de qué color es|cómo se llama|para qué sirve|qué hay en) {t (<ese/esa> $noun|[(eso|esto):it])}; (ves|te gusta|quieres|conoces) $target; está {t $el $noun (|)} (vacío|limpia|encendido); qué (tipo|clase) de {t $noun} es (ese|esa); quién es {t $somebody}
  (está|es) $subject $state; (está|es) $state $subject; (cuánto (cuesta|pesa)|de dónde es|de qué (está hecho|material es)|cómo funciona|qué te parece|funciona|qué le pasa a|qué tiene) $subject; (has (lavado|usado|tocado|roto)|quién (compró|dejó|rompió)|por qué (cogiste|moviste)|dónde compraste|debo lavar) $short; (es|es esto|es eso|hay) {t (<un/una>|[mi:whose]) $noun}
question: (||||$filler,|$name,) $asking?
move: (||$name,) (gira a la (izquierda|derecha)|date la vuelta|ven (aquí|conmigo|acá)|sígueme|avanza (|un poco|$number metros)|retrocede|ve (más despacio|hacia adelante|recto)|apártate|mírame) (||, por favor)
aye: |
  sí; sí; exacto; correcto; eso es; claro; así es; vale; efectivamente; justo; de acuerdo; ajá
  ok; adelante; por supuesto; sí, por favor; claro que sí; hazlo; está bien; dale; venga, sí; perfecto; desde luego
confirm: $aye; sí, ($aye|por favor|gracias|(ese|esa|eso) (|mismo|es)); (ese mismo|esa misma)
deny: |
  (no|no, no|que no|para nada); (|no,) (te equivocas|está mal|no es eso|incorrecto|no es ese|te has equivocado)
  no(|,) gracias; (no,|) (mejor no|no lo hagas|de ninguna manera|claro que no)
neither: (||no,) ((ninguno|ninguna) (|de los dos|de las dos|de esos|de ellas)|ni uno ni otro|ni una ni la otra|nada de eso)
cancel: |
  (|||bueno,|no,|$name,|mejor) (olvídalo|déjalo|da igual|no importa|cancela|cancelar|para|detente|alto|ya no hace falta|no te preocupes|ya lo hago yo|nada, nada|ya no lo necesito|déjalo estar) (|||, gracias)
  (|||no,|$name,|eh,) (para|para|espera|espera|espérate|alto|stop|detente|párate|quieto|un (momento|segundo|momentito)|espera un (momento|segundo)|dame un segundo|no te muevas|basta|para ya|pare|espere|todavía no|no sigas|aguarda) (||||, por favor|, para|, espera)
talk: |
  (gracias|muchas gracias) (por ver (|el video|el vídeo)|por su atención|por escuchar|por tu ayuda|por todo|, $name|); subtítulos (realizados por la comunidad de Amara.org|por $friend|creados por la comunidad); (suscríbete (|al canal)|nos vemos en el próximo vídeo|dale like|música|aplausos|hasta (la próxima|luego|mañana)|eso es todo)
  (hola|buenos días|buenas (tardes|noches)|adiós|chao|oye) (||, $name|a todos); ($name|eh|mmm|ay|vaya|madre mía|uy|bueno|pues nada|ostras|jajaja|dios mío)
  (creo que sí|no sé|creo que no|supongo|estoy (cansado|en casa|aburrida|hablando por teléfono)|tengo (hambre|sueño|que irme|que trabajar)|ni idea|ahora vuelvo|luego te llamo|no hablaba contigo|ya veo|me parece bien|me encanta esta canción)
  (el tiempo|la película|la comida|el trabajo|eso|esto|mi jefe|la reunión|el tren|el partido|mi hermana|el viaje) (es|fue|está|estuvo|ha sido) (|muy|bastante|un poco) (bien|genial|horrible|divertido|aburrida|interesante|caro|raro|mal|difícil) (||hoy|ayer)
  (qué hora es|cómo estás|qué tal|cómo te llamas|quién eres|me oyes|qué hay de cenar|qué tiempo hace|estás ahí|qué sabes hacer|en serio|qué pasa|vienes|qué día es hoy|cómo te fue|por qué)?
  (bien hecho|muy bien|no pasa nada|de nada|perdón|lo siento|vamos a ver|buena suerte|que aproveche|qué bien|qué pena|cuéntame un chiste|pon música|está lloviendo|hace (buen tiempo|calor|frío) hoy|déjame pensar|quizás luego); (mañana|hoy|el sábado|luego) (vamos|vienen mis padres|voy|iremos) (al cine|a Madrid|a cenar|de compras|a casa); y entonces me dijo que (no podía|llegaba tarde)
chatter: $talk; $talk; $talk; $filler, $talk; $talk, $talk
roundabout: |
  (hazme el favor de|serías tan amable de|a ver si puedes|tienes que|hay que|intenta|no olvides|ayúdame a|vas a|ve a) $doing $target $close; (me alcanzas|me acercas|me buscas|me traerías|me pasarías|a ver si me (traes|encuentras)|por qué no me traes|me bajas|me prestas) $target (|, porfa|, por favor)?; (llévate|bájame|súbeme|sácame|ábreme|guárdame|préstame|tírame|enchufa|seca|calienta|empuja|aparta|friega|échale un vistazo a|échale agua a) $target $close
  $target, (me lo traes?|me la pasas?|lo necesito|cógelo|dámela|quítalo de ahí); (ahí|allí|$relation {a <el/la> [$furniture:n]}) hay {t <un/una> $noun $adj}, (tráemelo|recógela|cógelo); (no alcanzo|no llego a) $target, (me lo das|ayúdame); lo que (necesito|quiero) es $target; $give $target, (que lo necesito|que tengo prisa|antes de que se caiga|para que pueda empezar); (saca|coge) {t $plain $source} y (ponlo|déjala) $goal; llévate $short $goal; $give {t $el $noun ({k de la (tele|cocina|entrada)}|[de la abuela:whose])}
gossip: |
  (él|ella|mi hermano|la vecina|la abuela|$friend|el médico) (llamó|no dijo nada|se compró un coche|llegó tarde|se casó|tiene razón|nunca me escucha|está de vacaciones) (||ayer|la semana pasada|otra vez); (has (comido|hablado con mamá|visto las noticias|estado en Italia)|vienes esta noche|lo sabías|dormiste bien|te gusta el fútbol)?; (fue|ha sido) (un día largo|una noche estupenda|un buen café|una broma)
  (eso (dice siempre|no me lo creo|puede ser|depende|nadie lo sabe)|así es la vida|qué (día|calor|casualidad|sueño tengo|aburrido)|(dicen|yo creo) que (va a llover|no vendrá)|llaman a la puerta|ya veremos|nos vemos|déjalo en los comentarios|no hay de qué|en fin)
pal: amigo; colega; tío; compañero; amiguito; chaval; robot; robotito
relative: mamá; papá; abuela; abuelo; niños; señor García
verbs: $do; $doing; $put; tráeme; dame; pásame; coge; agarra; toma; trae; recoge; alcánzame; acércame; búscame; enséñame; tráigame; deme; traeme; pasame; traes; pasas; das; poner; llevar; dejar; meter; ve; vete; acércate; espera; quédate; sigue; dale; llévale; llévate; bájame; súbeme; sácame; ábreme; préstame; enchufa; seca; calienta; empuja; aparta; friega; alcanzas; acercas; traerías; pasarías; $touch; tocar; mover; usar; $act
put_it: "{t {v [(ponlo|déjalo|ponla|déjala|colócalo|llévalo|mételo|llévala|métela):ref]}}; {t {v [(ponlos|déjalas):refs]}}"
source: "[de:on] {a (la [(mesa|estantería|silla|encimera):n]|el [(sofá|escritorio|estante):n])}; [de:in] {a (la [(nevera|bolsa|caja):n]|el [(armario|cajón):n])}; [(de|en):on] {a (el [(suelo|piso):room]|la [pared:room])}"
whose: "[de ($friend|$friend|$friend|María|mamá|mi (madre|hermano|hija|jefe)|la abuela):whose]"
any: "{a <el/la> [$furniture:n] (|||$colour)}"
person: el hombre; la mujer; el niño; $friend; mi madre; el perro; alguien
when: ;; ayer; esta mañana; antes; la semana pasada; anoche; hace un rato; el lunes
hue: roj$o; azul; verde; blanc$o; negr$o; amarill$o; gris
clause: "{k que (usé|compré|dejé|leí|te enseñé|compramos|estaba usando|me regalaron|usaste|he usado|traje|abrí|siempre uso|más me gusta) $when}; {k que (sostiene|tiene|está usando|lleva|mira|usa|no usa) $person}; {k que no está ($relation $any|$relation $any|a la (izquierda|derecha)|en el medio|$adjective)}; {k que no es ($hue|$hue|grande|mí$o|ni $hue ni $hue)}; {k (ni $hue ni $hue|que (no tiene (tapa|asa|agua)|cuesta más|se cayó|no funciona|pertenece a $friend|está medio tapad$o)|sostenid$o por $person|más grande que $any)}; {k sin (tapa|asa|etiqueta|rayas|azúcar|$thing)}; {k (|que está) (más (cerca de|cercan$o a|lejos de|alejad$o de|próxim$o a)|lejos de|al borde de) $any}; {k (|que está) entre $any y $any}; {k (de|en|que está en) (la (cocina|habitación|entrada|esquina)|el (baño|salón|dormitorio|garaje))}; {k (de (ayer|antes|siempre|esta mañana)|detrás de (mí|ti)|delante de mí|que tengo en la mano|para (los invitados|el bebé)|de la segunda fila|con más (agua|comida)|donde (guardo las llaves|se sienta $person))}; {k (favorit$o|preferid$o|caliente|frí$o|más (car|barat|pesad)$o|habitual|correct$o)}; $purpose"
purpose: "{u (con|en|de) <el/la> que (se come cereal|comes (cereales|sopa)|se bebe|bebes café|se escribe|cortas el pan|te sientas|se abren botellas)}; {u (|que sirve|que se usa) para (beber|comer|escribir|cortar|leer|limpiar|abrir botellas|sentarse|cargar el móvil|comer cereales)}"
detailed: $plain $clause; $plain $clause; $plain $clause; <el/la> $noun $clause; [<el/la>:it] $clause; $plain $located (|y|,) $located; $plain $located (|,) $clause; <el/la> $noun $size $side; $plain $relation {a <el/la> [$furniture:n] ($quality|$side|$clause)}; <el/la> {k (segund$o|tercer$o|cuart$o)} $noun {k (desde|por|empezando por) la (izquierda|derecha)}; <el/la> ([segund$o:2]|[primer$o:1]|[últim$o:-1]) $noun; ([algo:it]|la [cosa:it]) $purpose; <el/la> $noun $adj $whose $post; <el/la> $noun $whose
narrowed: |
  $open $give {t $detailed} $close; $give {t $detailed}; $do {t $detailed}; $can $doing {t $detailed}?; (necesito|quiero|busco) {t $detailed}; $put {t $detailed} $goal
  $open $give {t (cualquier [cosa:it]|[algo:it]|[lo:it] que sea|[todo:them]|$many)} (menos|menos|excepto|salvo|, pero no|que no sea|aparte de) {x ($plain|$many|<el/la> $quality)} $close; $give {t $plain}, (pero|y|) no {x (<el/la> $quality|[<el/la>:it] $located|$plain|[<el/la>:it] $whose)}; (no $touch {x $plain}|deja {x $plain}|no quiero {x $plain}), (|mejor) $give {t $plain}; $give {t $plain} en lugar de {x $plain}
riddle: "{t $detailed}; {t $detailed}; {t $detailed}; {t la [cosa:it] $purpose}; {t $reply}; {t $reply} (|, por favor)"
reply: <el/la> ([últim$o:-1]|[últim$o:-1]|[primer$o:1]|[segund$o:2]|[tercer$o:3]); (|el|la) número ([(uno|1):1]|[(dos|2):2]|[(tres|3):3]); ([(ambos|ambas):both]|(los|las) [dos:both]); [(todos|todas):them] (||ellos)
again: |
  $open {t {v ([(dámelo|dámela|cógelo|tráemelo|tráemela|recógelo|pásamela|pásamelo|ábrelo|tíralo|tráelo|agárrala|lávala):ref]|[(tráemelos|dámelas|recógelos):refs])}} (|||aquí) $close; $open $put_it $goal $close; $open (me {t [(lo|la):ref]} (traes|pasas|das|puedes traer)|puedes {t {v [(traérmelo|dármela|cogerlo):ref]}})?
  $open (dónde (está|dejé|he puesto|estará) {t $el $noun $adj}|dónde están {t $many}|(has visto|viste) {t $plain}|sabes dónde está {t $el $noun})?; $open (no (olvides|te olvides de|te dejes) $target|no (puedes|podrías) $doing $target?|no me (traes|pasas|traerías) $target?|por qué no (coges|me das|me pasas) $target?|me vendría (|muy) bien $target|te (importa|importaría|molestaría) $doing $target?|no me vendría mal $target|me apetece $target|me encantaría tener $target|me falta $target|acuérdate de $target|si no es molestia, $give $target)
touch: toques; toques; toques; cojas; agarres; tomes; muevas; uses; traigas; me traigas; me des; abras; tires; recojas; levantes; laves; apagues; toque; comas; te lleves; quites
prohibition: $open (|||por favor,|mejor) (no|no|no|no|nunca|ni) $touch $target (|||, por favor|, que quema|, $name|todavía); $open (deja|deje) ($short (en paz|tranquil(o|a)|donde está|quiet(o|a)|como está|en su sitio)|en paz $short); $open ((|ya) no (quiero|necesito|me hace falta|me apetece) $target|no (quiero|necesito) {t $noun}); $open ((no (debes|puedes|tienes que|hace falta|hay que|vayas a|vuelvas a)|ni se te ocurra|prohibido|deja de|evita|procura no|cuidado con no) (tocar|tocar|mover|usar|$doing) $short|(aléjate de|no te acerques a|quita las manos de|apártate de|suelta|ignora) $short|no quiero que $touch $short|{t $el $noun} (no se toca|se queda (aquí|ahí)|ni tocarlo)|$short, no (lo|la) $touch|no (pongas|dejes|metas) $short $goal); $open (no {t [(lo|la):ref]} $touch|{t [(déjalo|déjala):ref]} (en paz|donde está|tranquilo)|no {t [(lo|la):ref]} quiero)
state: caliente; caliente; afilad$o; frágil; pesad$o; rot$o; suci$o; vací$o; llen$o; mojad$o; nuev$o; viej$o; bonit$o; precios$o; fe$o; car$o; mí$o; roja; azul; peligros$o; ric$o; cómod$o; un regalo; de cristal; de $friend; bonita; vacía; sucia; mía
subject: "{t $el $noun $adj $post}; {t $el $noun $adj}; {t $el $noun}; {t [(eso|ese|esa|esto):it] (|de ahí)}"
comment: $subject (es|está|está|era|parece|no es|no está|sigue) (||muy|bastante|demasiado|un poco) $state; {t $many} (son|están) (bonitos|sucias|mías|maduros|rotos|nuevas); (cuidado|ojo|ten cuidado|atención), (|que) $subject (está (|muy) caliente|quema|corta|es frágil|pesa mucho|se rompe); (qué {t $noun (tan|más) [(bonit$o|chul$o|fe$o|rar$o):looks]}|(qué|es <un/una>|es una|vaya) {t [(bonit|buen|lind|precios)$o:looks] $noun}|(es|esa es|ese es|tienes) {t <un/una> $noun (|muy) [(bonit|lind|precios|fe)$o:looks]}); (esto es|eso es|ahí hay|hay|aquí hay|veo|tengo) {t <un/una> $noun $adj $post}; {t $el $noun está $relation {a <el/la> [$furniture:n]}}; (me (gusta|encanta|gusta mucho)|no me gusta|odio|adoro|a $friend le gusta|siempre uso) $target; $subject (se (cayó|ha roto)|no funciona|huele (mal|raro)|sabe bien|costó mucho|pertenece a $friend|me recuerda a casa|tiene una grieta|hace mucho ruido); (compré|compramos|lavé|rompí|me regalaron|$friend (trajo|compró|cogió|arregló)|ya (he usado|encontré|tengo)|has (roto|tirado)|estoy usando) $short $when; ((ya cojo yo|yo traigo|luego cojo yo|voy a coger yo) $short|gracias por (|traerme) $short|(|ten) cuidado con $short|creo que $subject está $state)
remark: $open $comment; $comment; $comment (|, $name|, ¿verdad?)
given: $proper; $proper; $invented; {o {a mi $thing}}
this: "{t [(esto|eso):it]}; {t (<este/esta>|<ese/esa>) $noun $adj}; {t esta [cosa:it]}"
teach: $open (este|esta|esta|esto|ese|esa|eso|este de aquí|aquí) (es|es|es|está) {n {t ([(mi|mi|mi|nuestr$o):whose] $noun (||||$quality|[favorit$o:looks])|<el/la> $noun $whose)}} (|||, recuérdalo); (estos|estas|esas) son {n {t [mis:whose] [(llaves|gafas|libros|zapatos|plátanos|pastillas):ns]}}; $open (recuerda|recuerda|memoriza|guarda|aprende|registra) $this (como|como|con el nombre de) {n $given}; $open $this se llama {n $given}; $open ((llama a|vamos a llamar a|llamaremos a) $this {n $given}|a $this (lo llamo|llámalo|la llamamos) {n $given}|{t [(llámalo|llámala):ref]} {n $given}|{t [(este|esto|esta):it]} es {n $proper}|recuerda que (esta|este) es {n {t [mi:whose] $noun}})
repeat: (|||perdona,|eh,|$name,) (qué?|cómo?|perdón?|mande?|cómo dices?|qué (has dicho|dijiste|dices)?|repite (|eso|la pregunta|, por favor)|repítelo|(puedes|podrías) (repetir|repetirlo|repetir la pregunta)?|otra vez (|, por favor)|dilo otra vez|no te (he entendido|oí|entendí|he oído))
and: y; y; y también
that: "[(ese|esa|eso|este|esto):it]; [(ese|esa):it] de ahí; <ese/esa> $noun"
handing: (dale|llévale|pásale) $short a $stranger; $give {t <el/la> $noun [de $stranger:whose]}
acts: chirría; gotea; parpadea; zumba; apesta; brilla; molesta; pita; pesa; resbala; sirve; funciona; estorba; pincha; suena raro; se (atasca|mueve|oxida|derritió|acabó|calienta|tambalea); no (vale nada|sirve|cierra); me (encanta|pone nervioso|queda bien); ocupa mucho; cuesta $number euros; sirve para (cortar|beber); viene de (China|Italia); llegó ayer; ha desaparecido; lleva años ahí
acted: cosió; construyó; pintó; heredó; robó; escondió; rayó; arregló; llenó; envolvió; eligió; mandó; recomendó; cocinó; probó; tiró; pagó; montó; pidió; regaló; trajo; mordió; ha manchado; hizo
how: ;;;; un poco; otra vez; a veces; siempre; por la noche; mucho; el año pasado; sin querer
anyone: $stranger; mi (tío|hijo|marido|abuela|hija|prima); el gato; el vecino; alguien; él; ella
observation: $subject $acts $how; {t $el $noun} $acts; {t $el $noun} $acts $how; $anyone $acted $short $how; $short (lo|la) $acted $anyone; (qué pena|me alegro de|menos mal) que $subject (funcione|esté aquí|no se rompió); (yo no|nunca) (compraría|recomendaría|usaría) $short
learning: $open (apréndete|aprende|memoriza|aprende a reconocer) ($this|{t un [objeto:it] nuevo}); te voy a enseñar $this; cuando diga {n $given}, me refiero a $this; $teach; $teach
halt: (||$name,) ((para|detén|cancela|interrumpe) (todo|el movimiento|la (tarea|búsqueda))|emergencia|quédate (quieto|donde estás)|no tan rápido|ya basta|suficiente|espera (un minuto|ahí|, espera)|frena|para ahora mismo)
kindly: si (puedes|no te importa|eres tan bueno|es posible|me haces el favor|no es molestia); cuando (puedas|tengas tiempo); hazme el favor; te lo agradecería
act: agitar; inclinar; girar; empujar; envolver; esconder; levantar; bajar; secar; vaciar; enchufar; sacar; desplazar; apretar; $doing
offhand: $can $act $short?; $target, $kindly; $target, $kindly; $give $target, $kindly; $give {t $wordy}; $do {t $wordy}; mira (debajo de|detrás de|dentro de) $short; {t $el $noun} (me vendría genial|estaría bien|me hace falta); (para|detén|arranca) {t <el/la> $noun}; (échale (agua|un vistazo)|dale la vuelta|ponle la tapa) a $short; $give {t $el $noun}, {+ <el/la> $quality}, (anda|por favor); {t $el $noun}, {+ <el/la> $quality}, (tráemelo|dámela)
wordy: <el/la> $noun $adj {k que $acted $anyone $how}; <el/la> $noun {k que (|no|siempre) $acts}; <el/la> $noun {k (tumbad$o de lado|boca abajo|en (primer plano|la sombra)|del otro lado|que nadie usa|con <el/la> $thing más grande|donde duerme el gato|cuya tapa está rota)}; $el $noun [con (el (león|conejo|oso|corazón|pájaro|lazo)|la (flor|estrella|luna|pegatina)):looks]
warning: (|por favor,) (no|nunca|jamás) (|me) (agites|inclines|gires|empujes|rompas|escondas|bajes|vacíes|saques|aprietes|pises|golpees|pases|alcances|vuelques) $target; (no (debes|deberías|puedes|te atrevas a|intentes|hace falta)|está prohibido|te prohíbo|ni pienses en|para de|mejor no) $act $short; $short (no (lo|la) $touch|ni (lo|la) toques|no (lo|la) quiero); no (vayas|te acerques|entres) a ({d $el $noun}|{d $room}); (prefiero|te pido|es mejor) que no $touch $short
checking: "(quieres decir|quieres que traiga|querías decir) $short?"
several: "([(ambos|ambas):both]|(los|las) [dos:both]); [(todos|todas):them]"
courtesy: "(gracias|muchas gracias|hola|adiós|vaya|perdón|eh|uy)"
