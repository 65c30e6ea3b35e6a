# Model-written Spanish. grammar.py explains the notation.
contractions: {de el: del, a el: al}
filler: eh; em; pues; bueno; vale; a ver; oye; mira; y; ahora; entonces; perdona; venga; sí; gracias; o sea; por cierto; disculpa
open: ;;;;;;;; $name,; (oye|hola|eh|vale|buenos días) $name,; por favor,; $filler,; $filler,; $reason,
reason: tengo (sed|hambre|frío|prisa); no llego; hazme un favor; cuando puedas; si no te importa; estoy cansada; no me puedo levantar
close: ;;;;;;; , por favor; por favor; , porfa; , gracias; , $name; , ¿vale?; ahora; un momento; con cuidado; , $reason; , anda
o: <o/a>
el: <el/la>; <el/la>; <el/la>; <el/la>; <ese/esa>; <ese/esa>; <este/esta>; <aquel/aquella>; mi; <un/una>
colour: "[roj$o:red]; [(naranja|anaranjad$o):orange]; [(amarill|amarill|dorad)$o:yellow]; [verde:green]; [(azul|azul|celeste):blue]; [(morad$o|violeta|lila):purple]; [(rosa|rosad$o):pink]; [marrón:brown]; [negr$o:black]; [blanc$o:white]; [(gris|platead$o):grey]; [roj$o:red]; [azul:blue] [(oscuro|claro):looks]"
adjective: (vací|llen|suci|limpi|viej|nuev|redond|cuadrad|rot|abiert|mojad|oscur|rayad|frí|larg|metálic)$o; (vací|suci|llen)$o; (transparente|brillante|a rayas|de rayas|de lunares|de cuadros|de colores); de (madera|plástico|cristal|metal|papel|cuero|cartón)
size: (|más) [grande:big]; (|más) [(pequeñ|pequeñ|chic|chiquit)$o:small]; (|más) [alt$o:tall]; (|más) [(baj|cort)$o:short]
quality: $colour; $colour; $colour; [$adjective:looks]; $size; $size; $size $colour; $colour [$adjective:looks]
adj: ;;;; $quality; $quality; (|||[de (agua|leche|café|vino|cereales|galletas|té|zumo|cerveza):looks]|<ese/esa>)
noun: "[$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [($thing|$invented):n]"
many: (los|esos|estos|todos los|mis|los dos|aquellos) [(vasos|libros|platos|zapatos|calcetines|juguetes|papeles|cojines|lápices|cubiertos|cables|plátanos|botes):ns] (||||[rojos:red]|[azules:blue]|[sucios:looks]|[blancos:white]); (las|esas|estas|todas las|mis|unas) [(tazas|botellas|latas|llaves|cajas|manzanas|toallas|sillas|flores|pastillas|revistas|luces|galletas|cortinas):ns] (||||[rojas:red]|[verdes:green]|[vacías:looks]|[negras:black]); (las|mis|esas) [(gafas|tijeras|gafas de sol):n]
with: "[con (el tigre|la tapa|el asa|el gato|el logo|rayas|flores|la tapa roja|la etiqueta azul|agua|el dibujo):looks]; [(sin tapa|que tiene (un tigre|flores|una estrella)):looks]"
side: (de|a) la ([izquierda:left]|[derecha:right]); de la ([izquierda:left]|[derecha:right]); (del|de en|en el) [(medio|centro):middle]; (a|de) ([mi:speaker]|[mi:speaker]|tu) ([izquierda:left]|[derecha:right]); (|que está) más [(cerca|cercan$o):near] (|de ti|de [mí:speaker]); (más [(lejos|lejan$o):far]|del [fondo:far]|de [arriba:top]|de [abajo:bottom]|de [delante:near]|de [atrás:far])
relation: "[(en|sobre|encima de):on]; [(sobre|encima de):on]; [dentro de:in]; [(debajo de|bajo):under]; [por encima de:above]; [(al lado de|junto a|cerca de):next to]; [(al lado de|junto a):next to]; a la [izquierda de:left of]; a la [derecha de:right of]; [detrás de:behind]; [(delante de|enfrente de):in front of]"
furniture: <sofá/mesa>; <estante/mesa>; <cajón/caja>; <fregadero/silla>; <armario/cama>; <escritorio/basura>; <lavavajillas/nevera>; $thing; $thing; $thing
located: (||que está|que hay) $relation {a <el/la> [$furniture:n] $adj}; (|que está) $relation {a $el [$furniture:n]}; $side; $side; $with
aside: de (ahí|allí|allá|aquí); (ahí|allí); que está (ahí|allí); del suelo; (de|en) la (cocina|habitación); del (baño|salón|armario|dormitorio); de la (mesa|nevera); que te señalo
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
  $give $target; $give $target; $give $target; $give (|por favor|, eh,) $target; $do $target; $do $target; $can $doing $target?; $can $doing $target (|, por favor)?; {t [(dámelo|cógelo|tráemelo|tráemela|recógelo|pásamela|ábrelo):it]}
  $put $short $goal; $put $short $goal; $put {t [(esto|eso):it]} $goal; $can (poner|llevar|dejar|meter) $short $goal?; (coge|toma|recoge) $target y ((ponlo|ponla|llévalo|déjala|mételo) $goal|tráemelo|dámela)
  (ve|vete|anda) (a la cocina|al salón|al baño|a la mesa) y ($give|$do) $target; (ve|vete|acércate|muévete|dirígete|vaya) (a|a|hacia|hasta) ({d $el $noun $adj}|{d $room}); (ve|vete|ponte|quédate|espera|párate|colócate|limpia) {d $spot}; (ponlo|déjalo|ponla|déjala|colócalo) $goal; (sigue|acompaña|ayuda|saluda) a {t $somebody}; (dale|llévale) $short a {d $somebody}
  (necesito|quiero|quisiera|me gustaría|busco|me hace falta|quiero que me traigas|necesito que cojas) $target; ves $target? (tráemelo|cógela|dámelo); {t $el $noun} va $goal; (no encuentro|he perdido|se me ha caído) {t $plain}, (búscalo|me ayudas|puedes buscarla); $short, (tráemelo|pásamela|tíralo)
  $give {x $plain} $oops {t $plain}; $give {x $el $noun} $oops {t $el $noun}; $give {x $el $noun $colour} $oops {t <el/la> $colour}; $give {t $plain}, no {x ($plain|<el/la> $quality)}; $give {t $plain} en vez de {x $plain}; $give {t $plain} y {t $plain}; $give {t $el $noun}, {+ <el/la> ($quality|$located)}
request: $open $errand $close
choice: <el/la> $quality; <el/la> $quality; [<el/la>:it] $located; [<el/la>:it] $side; $plain $post; $plain; <el/la> $noun; (<el/la> ([primer$o:1]|[segund$o:2]|[tercer$o:3])|el número ([uno:1]|[dos:2]|[tres:3])); ([<el/la>:it] que está|la [cosa:it]|[lo:it] que está) $relation {a [(eso|él|ella|ese):it]}; ($noun|[(ambos|ambas):them])
fragment: (||||$filler,|sí,) {t $choice} (|||, por favor); (||$name,) $target (||, por favor); {t $deictic}; {x $el $noun} $oops {t $el $noun}
nope: no; no; no, no; ese no; esa no; no, eso no; no, perdona; te equivocas; que no
meant: ;;;; quiero decir; me refiero a; quería; mejor; digo
another: (<el/la>|<el/la>|) [otr$o:other] (|||$noun)
correction: $nope, $meant {t $choice}; $nope, $meant {t ($choice|$deictic)}; (|$nope,|$nope,) $meant {t $another}; (|no,) {x <el/la> $noun $adj} no, {t $choice}; no {x <el/la> $noun}, (|sino) {t <el/la> $noun}; (|no,) {x (<el/la> $quality|[(ese|esa|eso|este):it])} no; me refería a {t $choice}
asking: qué es {t [(eso|esto|aquello):it] (||de ahí)}; qué es {t $deictic}; qué son {t ([esos:them]|esas [cosas:them])}; dónde (está|dejé|he puesto) {t $el $noun $adj}; dónde están {t $many}; (sabes|me dices|puedes decirme) qué es {t [(eso|esto):it]}; (de quién es|de qué color es|cómo se llama|para qué sirve|qué hay en) {t (<ese/esa> $noun|[(eso|esto):it])}; (ves|has visto) $target; está {t $el $noun (|)} (vacío|limpia|encendido); qué (tipo|clase) de {t $noun} es (ese|esa); quién es {t $somebody}
question: (||||$filler,|$name,) $asking?
move: (||$name,) (gira a la (izquierda|derecha)|date la vuelta|ven (aquí|conmigo|acá)|sígueme|avanza (|un poco|$number metros)|retrocede|ve (más despacio|hacia adelante|recto)|apártate|mírame) (||, por favor)
aye: sí; sí; exacto; correcto; eso es; claro; así es; vale; efectivamente; justo; de acuerdo; ajá
confirm: $aye; sí, ($aye|por favor|gracias|(ese|esa|eso) (|mismo|es)); (ese mismo|esa misma)
deny: (no|no, no|que no|para nada); (|no,) (te equivocas|está mal|no es eso|incorrecto|no es ese|te has equivocado)
neither: (||no,) ((ninguno|ninguna) (|de los dos|de las dos|de esos|de ellas)|ni uno ni otro|ni una ni la otra|nada de eso)
cancel: (|||bueno,|no,|$name,|mejor) (olvídalo|déjalo|da igual|no importa|cancela|cancelar|para|detente|alto|ya no hace falta|no te preocupes|ya lo hago yo|nada, nada|no toques eso|ya no lo necesito|déjalo estar) (|||, gracias)
talk: |
  (gracias|muchas gracias) (por ver (|el video|el vídeo)|por su atención|por escuchar|por tu ayuda|por todo|, $name|); subtítulos (realizados por la comunidad de Amara.org|por $friend|creados por la comunidad); (suscríbete (|al canal)|nos vemos en el próximo vídeo|dale like|música|aplausos|hasta (la próxima|luego|mañana)|eso es todo)
  (hola|buenos días|buenas (tardes|noches)|adiós|chao|oye) (||, $name|a todos); ($name|eh|mmm|ay|vaya|madre mía|uy|bueno|pues nada|ostras|jajaja|dios mío)
  (creo que sí|no sé|creo que no|supongo|estoy (cansado|en casa|aburrida|hablando por teléfono)|tengo (hambre|sueño|que irme|que trabajar)|ni idea|ahora vuelvo|luego te llamo|no hablaba contigo|ya veo|me parece bien|ayer compré una tele nueva|me encanta esta canción)
  (el tiempo|la película|la comida|el trabajo|eso|esto|mi jefe|la reunión|el tren|el partido|mi hermana|el viaje) (es|fue|está|estuvo|ha sido) (|muy|bastante|un poco) (bien|genial|horrible|divertido|aburrida|interesante|caro|raro|mal|difícil) (||hoy|ayer)
  (qué hora es|cómo estás|qué tal|cómo te llamas|quién eres|me oyes|qué hay de cenar|qué tiempo hace|qué has dicho|estás ahí|qué sabes hacer|en serio|qué pasa|vienes|qué día es hoy|cómo te fue|por qué)?
  (bien hecho|muy bien|no pasa nada|de nada|perdón|lo siento|un momento|dame un segundo|vamos a ver|buena suerte|que aproveche|qué bien|qué pena|cuéntame un chiste|pon música|está lloviendo|hace (buen tiempo|calor|frío) hoy|déjame pensar|quizás luego); (mañana|hoy|el sábado|luego) (vamos|vienen mis padres|voy|iremos) (al cine|a Madrid|a cenar|de compras|a casa); y entonces me dijo que (no podía|llegaba tarde)
chatter: $talk; $talk; $talk; $filler, $talk; $talk, $talk
roundabout: |
  (hazme el favor de|serías tan amable de|a ver si puedes|tienes que|hay que|intenta|no olvides|ayúdame a|vas a|ve a) $doing $target $close; (me alcanzas|me acercas|me buscas|me traerías|me pasarías|a ver si me (traes|encuentras)|por qué no me traes|me bajas|me prestas) $target (|, porfa|, por favor)?; (llévate|bájame|súbeme|sácame|ábreme|guárdame|préstame|tírame|enchufa|seca|calienta|empuja|aparta|friega|échale un vistazo a|échale agua a) $target $close
  $target, (me lo traes?|me la pasas?|lo necesito|cógelo|dámela|quítalo de ahí); (ahí|en la mesa|en el suelo|en la cocina) hay {t <un/una> $noun $adj}, (tráemelo|recógela|cógelo); (no alcanzo|no llego a) $target, (me lo das|ayúdame); lo que (necesito|quiero) es $target; $give $target, (que lo necesito|que tengo prisa|antes de que se caiga|para que pueda empezar); (saca|coge) {t $plain} (del armario|de la mesa|de la bolsa) y (ponlo|déjala) $goal; llévate $short $goal; $give {t $el $noun} de la (tele|cocina|abuela|entrada)
gossip: |
  (él|ella|mi hermano|la vecina|la abuela|$friend|el médico) (llamó|no dijo nada|se compró un coche|llegó tarde|se casó|tiene razón|nunca me escucha|está de vacaciones) (||ayer|la semana pasada|otra vez); (has (comido|hablado con mamá|visto las noticias|estado en Italia)|vienes esta noche|lo sabías|dormiste bien|te gusta el fútbol)?; (fue|ha sido) (un día largo|una noche estupenda|un buen café|una broma)
  (eso (dice siempre|no me lo creo|puede ser|depende|nadie lo sabe)|así es la vida|qué (día|calor|casualidad|sueño tengo|aburrido)|(dicen|yo creo) que (va a llover|no vendrá)|llaman a la puerta|ya veremos|nos vemos|déjalo en los comentarios|no hay de qué|en fin)
