# Model-written German. grammar.py explains the notation.
contractions: {in dem: im, in das: ins, zu dem: zum, zu der: zur, von dem: vom}
filler: äh; ähm; also; okay; so; ja; gut; ach; und; jetzt; und dann; sag mal; hör mal; Entschuldigung; na; hm; danke; übrigens; ach ja
open: ;;;;;;;; $name,; (hey|hallo|he|okay|guten Morgen) $name,; Roboter,; $filler,; $filler,; $reason,
reason: ich habe (Durst|Hunger|keine Zeit); mir ist kalt; ich komme nicht ran; sei so (gut|lieb); wenn du Zeit hast; es ist dunkel hier; tu mir einen Gefallen
close: ;;;;;;; , bitte; bitte; , danke; , $name; , ja?; , $reason
mal: ;;;; bitte; bitte; mal; doch mal; mal bitte; mal eben; kurz; schnell; doch bitte; jetzt; noch; , äh,; vorsichtig
den: <den/die/das>; <den/die/das>; <den/die/das>; <den/die/das>; <diesen/diese/dieses>; <diesen/diese/dieses>; <meinen/meine/mein>; <einen/eine/ein>
der: <der/die/das>; <der/die/das>; <der/die/das>; <dieser/diese/dieses>; <mein/meine/mein>
dem: <dem/der/dem>; <dem/der/dem>; <dem/der/dem>; <diesem/dieser/diesem>; <meinem/meiner/meinem>
e: e; e; e; en; en; <en/e/es>
colour: "[rot$e:red]; [(orangen|orange|orangefarbene):orange]; [(gelb|gelb|golden)$e:yellow]; [grün$e:green]; [(blau|blau|hellblau|dunkelblau)$e:blue]; [(lila|violette):purple]; [(rosa|pinke|pinken):pink]; [braun$e:brown]; [schwarz$e:black]; [weiß$e:white]; [(grau|silbern)$e:grey]; [rot$e:red]"
adjective: gestreift; leer; voll; schmutzig; sauber; alt; neu; rund; eckig; kaputt; offen; bunt; gepunktet; kariert; durchsichtig; weich; nass; dunkel; hell; hölzern; glänzend; dick; dreckig; flach; kalt; lang
size: "[(groß|größer|größt)$e:big]; [(klein|kleiner|kleinst)$e:small]; [(groß)$e:big]; [klein$e:small]; [(hoh|höher|höchst)$e:tall]; [(niedrig|kürzer|niedriger)$e:short]; [link$e:left]; [recht$e:right]; [mittler$e:middle]; [(vorder|näher)$e:near]; [hinter$e:far]; [(ober|oberst)$e:top]; [unterst$e:bottom]"
quality: $colour; $colour; $colour; [$adjective$e:looks]; $size; $size; $size $colour; $colour [$adjective$e:looks]
pre: ;;;; $quality; $quality
noun: "[$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [(Kaffee|Wasser|Plastik|Glas|Küchen|Kinder|Holz|Tee|Müsli|Milch|Papier|Lieblings|Wein|Bier|Lese|Lade)$thing:n]; [($thing|$invented):n]"
nouns: Tassen; Flaschen; Dosen; Bücher; Teller; Gläser; Schuhe; Socken; Spielsachen; Kisten; Äpfel; Bananen; Stifte; Handtücher; Kissen; Stühle; Blumen; Tabletten; Gabeln; Schlüssel; Zeitungen; Kekse; Klamotten; Pflanzen; Becher; Papiere
with: "[mit (dem Tiger|dem Deckel|dem Henkel|der Katze|dem Logo|den Streifen|den Punkten|Blumen|dem roten Deckel|dem blauen Etikett|Wasser|der Aufschrift) (||drauf):looks]; [(aus (Holz|Glas|Plastik|Metall)|ohne Deckel):looks]"
side: (||ganz|da|dort) ([links:left]|[rechts:right]); auf der ([linken:left]|[rechten:right]) Seite; in der [Mitte:middle]; (zu|auf) [meiner:speaker] ([Linken:left]|[Rechten:right]); ([links:left]|[rechts:right]) von ([mir:speaker]|dir) (|aus); [(näher|am nächsten):near] (bei|an|zu) (dir|dir|[mir:speaker]); (weiter|ganz) ([(hinten|weg):far]|[vorne:near]|[oben:top]|[unten:bottom])
relation: "[auf:on]; [auf:on]; [in:in]; [unter:under]; [über:above]; [(neben|neben|bei|an):next to]; [neben:next to]; [links (von|neben):left of]; [rechts (von|neben):right of]; [hinter:behind]; [vor:in front of]"
furniture: <Tisch/Kiste/Regal>; <Tisch/Spüle/Sofa>; <Schrank/Schublade/Bett>; <Stuhl/Tür/Fenster>; <Mülleimer/Spülmaschine/Tablett>; <Kühlschrank/Schachtel/Waschbecken>; $thing; $thing; $thing
located: $relation {a $dem $pre [$furniture:n]}; $relation {a $dem [$furniture:n]}; $side; $side; $with; , <der/die/das> $relation {a $dem [$furniture:n]} (steht|liegt|ist),
aside: da; da; dort; hier; da drüben; dort drüben; da hinten; da vorne; (vom|auf dem) Boden; aus (der Küche|dem Bad|dem Schlafzimmer|dem Kühlschrank|dem Schrank); (vom Tisch|vom Regal|im Wohnzimmer|in der Küche)
post: ;;;;;; $located; $located; $aside; $aside
plain: $den $pre $noun; $den $pre $noun; $den $noun; $den $noun; $den (|, äh,) $noun; (die|diese|alle|meine|die beiden|die ganzen|die zwei|all die) $pre [$nouns:ns]; (eine [(Flasche|Tasse|Dose|Packung):n]|ein [Glas:n]) [(Wasser|Milch|Kaffee|Saft|Bier|Tee):looks]
deictic: "[das:it]; [(das|dies|den|die|dieses):it] (da|hier|dort|da drüben); [das:it] (da|hier); (das|dieses) $pre [(Ding|Teil|Zeug|Dings):it] (|da); <den/die/das> $quality (||da); <den/die/das> $colour; (diese|die) [(Sachen|Dinger|beiden):them] (|da)"
target: "{t $plain $post}; {t $plain $post}; {t $plain $post}; {t $plain $post}; {t $deictic}; {t ([<den/die/das>:it] $located|$deictic)}"
short: "{t $plain}; {t $plain}; {t $deictic}"
room: in die [(Küche|Garage|Ecke|Werkstatt):room]; ins [(Wohnzimmer|Schlafzimmer|Bad|Büro|Esszimmer|Kinderzimmer):room]; in den [(Flur|Garten|Keller):room]
spot: "[(dorthin|dahin|hierhin):spot]; [(da|dort|hier):spot] (hin|hin|rüber|drüben hin|rein|drauf); (an|auf) diese [Stelle:spot]"
goal: "{d $spot}; {d $spot}; {d $room}; (auf|in|auf|in|neben|unter|hinter|vor) {d $den $pre [$furniture:n] (|||da|dort|$side)}; (auf|in) {d $den [$furniture:n]}; zu {d $dem $noun}; auf {d den [Boden:room]}"
somebody: (der|dieser) [(Person|Frau|Dame):n] (||da|[mit der Brille:looks]); (dem|diesem) [(Mann|Herrn|Kind|Jungen):n] (||dort|[im roten Hemd:looks])
give: bring mir; bring mir; gib mir; gib mir; hol mir; reich mir; hol; nimm; (bringe mir|zeig mir|bring uns|bringen Sie mir|geben Sie mir|hole|greif|schnapp dir)
do: such; finde; öffne; schließ; wasch; putz; halt; prüf; leere; gieß; falte; spül; entferne; beweg; suche; kontrolliere; schau auf; zeig auf; drück; füll; lies
doing: bringen; bringen; holen; geben; reichen; nehmen; aufheben; suchen; finden; öffnen; aufmachen; zumachen; einschalten; ausmachen; wegwerfen; abwaschen; wegräumen; halten; zeigen; sauber machen; rüberreichen; herbringen
put: stell; stell; leg; leg; bring; tu; (wirf|räum|trag|pack|häng|stelle|lege|setz|schieb)
can: kannst du; kannst du; könntest du; würdest du; (können|könnten|würden) Sie; magst du
oops: ", nein,; , äh, nein,; , ich meine; , nein warte,; , Entschuldigung,; , ach nee,; , Quatsch,; , oder besser"
errand: |
  $give $mal $target; $give $mal $target; $give $mal $target; (|bitte) $give $target; $do $mal $target; $do $mal $target; $can (mir|mir|) $mal $target $doing?; $can (mir|) $mal $target $doing?; $target (|bitte) $doing
  (heb $mal $short auf|mach $mal $short (an|aus|auf|zu|sauber)|schalt $mal $short (ein|aus)|(wirf|räum|schmeiß|bring) $mal $short weg|(bring|gib) $mal $short (her|zu mir)|schau dir $short an|wisch $short ab); (heb|mach) $mal $target auf; such $mal nach {t $dem $noun}
  $put $mal $short $goal; $put $mal $short $goal; $put {t [das:it] (|hier)} $goal; $can $mal $short $goal (stellen|legen|bringen|tun|werfen)?; (nimm|hol) $target und ($put (ihn|sie|es) $goal|bring (ihn|sie|es) (mir|her))
  (geh|fahr) (in die Küche|ins Wohnzimmer|ins Bad|zum Tisch|zum Kühlschrank) und ($give|$do) $target; (geh|fahr|komm|gehe|fahre) $mal (zu {d $dem $pre $noun (||da|$side)}|{d $room}); (geh|fahr|stell dich) $mal {d $spot}; (warte|bleib|park|putz|saug) $mal {d [(dort|da|hier):spot] (|drüben)}; (stell|leg) (es|ihn|sie) $mal $goal; (folge|folg|hilf) $mal {t $somebody}; gib $short {d $somebody}
  ich (brauche|möchte|will|hätte gern|hätte gerne|suche|nehme|bräuchte) $mal $target; (kann|könnte|darf) ich $mal $target haben?; siehst du $target? (bring|hol|gib) (ihn|sie|es) mir; {t $der $noun} (kommt|gehört|muss|soll) $goal; ich (finde {t $plain} nicht|habe {t $plain} verloren), (kannst du suchen|hilf mir)
  $give {x $plain} $oops {t $plain}; $give {x $den $noun} $oops {t $den $noun}; $give {x $den $colour $noun} $oops {t <den/die/das> $colour}; $give {t $plain}, nicht {x ($plain|<den/die/das> $quality)}; $give nicht {x $plain}, sondern {t $plain}; $give {t $plain} und {t $plain}; $give {t $den $noun}, {+ <den/die/das> ($quality|$located)}
request: $open $errand $close
choice: (<der/die/das>|<den/die/das>) $quality; <der/die/das> $quality; [<der/die/das>:it] $located; [<der/die/das>:it] $side; $der $pre $noun $post; $plain; $der $noun; (<der/die/das> ([erste:1]|[zweite:2]|[dritte:3])|Nummer ([eins:1]|[zwei:2]|[drei:3])); (das [Ding:it]|[<der/die/das>:it]) ([links:left of] {a [davon:it]}|[rechts:right of] {a [(davon|daneben):it]}|{a [daneben:it]}); ($noun|$side|[beide:them])
fragment: (||||$filler,|ja,) {t $choice} (|||, bitte); (||$name,) $target (||, bitte); {t $deictic}; {x $der $noun} $oops {t $der $noun}
nope: nein; nein; nee; nein, nein; falsch; nicht das; nein, nicht die; nicht den; ach nein; nö
meant: ;;;; ich meine; ich meinte; ich wollte; lieber
another: (<der/die/das> [andere:other]|den [anderen:other]) (|||$noun)
correction: $nope, $meant {t $choice}; $nope, $meant {t ($choice|$deictic)}; (|$nope,|$nope,) $meant {t $another}; (|nein,) nicht {x $der $pre $noun}, (|sondern) {t $choice}; (|nein,) nicht {x ($choice|[(das|die|den|der):it] (|da))}; ich meinte {t $choice}; {t $choice}, nicht {x $choice}
asking: was ist (|denn) {t [das:it] (||da|hier|da drüben)}; was ist {t $deictic}; was ist das (|da) für {t <ein/eine/ein> $noun}; wo (ist|liegt|steht) {t $der $pre $noun}; wo sind {t (meine|die) [$nouns:ns]}; (weißt du|kannst du mir sagen), was {t [das:it] (|da)} ist; (wem gehört|welche Farbe hat|wie heißt|wozu dient) {t ($der $noun|[das:it] (|da))}; (siehst du $target|hast du {t $plain} gesehen); ist {t $der $noun} (leer|sauber|an|offen); ist das {t <mein/meine/mein> $noun}; wer ist {t [das:it]}
question: (||||$filler,|$name,) $asking?
move: (||$name,) (dreh dich $mal (um|nach links|nach rechts)|(fahr|geh) $mal (vorwärts|zurück|geradeaus|nach links|nach rechts|weg|$number Meter vor)|komm $mal (her|zu mir|mit|näher|zurück)|folge mir|langsamer|schau mich an)
aye: ja; ja; genau; richtig; stimmt; jawohl; jep; klar; korrekt; das stimmt; ganz genau; das ist es; ja klar
confirm: $aye; ja, ($aye|bitte|danke|genau (die|den|das)|das ist (er|sie|es)|(die|den|der|das)); genau (die|der|das|den)
deny: (nein|nein|nee|nö|nein, nein); (|nein,) (falsch|das ist falsch|das stimmt nicht|das ist es nicht|leider nicht|das ist das falsche)
neither: (||nein,) (weder noch|(keins|keine|keiner|keines|keinen) (von beiden|davon|der beiden|)|nichts davon|beide falsch)
cancel: (|||ach,|nein,|$name,|okay,) (vergiss es|egal|schon gut|lass es|lass mal|lass gut sein|abbrechen|stopp|halt|hör auf|doch nicht|hat sich erledigt|nicht mehr nötig|ich mach das selbst|brich ab|fass das nicht an|ich brauche es nicht mehr) (|||, danke)
talk: |
  (vielen Dank|danke) (fürs Zuschauen|fürs Zusehen|für Ihre Aufmerksamkeit|fürs Zuhören|für deine Hilfe|schön|sehr|, $name|); Untertitel (im Auftrag des ZDF (|für funk), 2017|der Amara.org-Community|von $friend|des WDR); (bis zum nächsten Mal|abonniert den Kanal|Copyright WDR 2021|Musik|Applaus|das war's für heute|bis (morgen|später|bald))
  (hallo|guten (Morgen|Tag|Abend)|gute Nacht|tschüss|auf Wiedersehen|servus|hey) (||, $name|zusammen); ($name|Roboter|äh|ähm|hm|ach so|oh je|na ja|aha|oha|Mist|ach du meine Güte|tja)
  ich (glaube schon|weiß nicht|denke schon|glaube nicht|bin (müde|gleich wieder da|zu Hause|nicht sicher)|habe (Hunger|keine Ahnung|gut geschlafen)|muss (los|jetzt arbeiten|noch einkaufen)|rufe dich später an|rede nicht mit dir|verstehe|habe gestern <einen/eine/ein> neuen Fernseher gekauft)
  (das Wetter|der Film|das Essen|die Arbeit|das|das|es|mein Chef|die Besprechung|der Zug|das Spiel|meine Schwester|der Urlaub) (ist|war) (|heute|gestern|echt|wirklich|ziemlich|aber) (schön|toll|schrecklich|lustig|spät|langweilig|super|interessant|teuer|gut|komisch|schade|anstrengend)
  (wie spät ist es|wie geht es dir|wie geht's|wie heißt du|wer bist du|hörst du mich|was gibt es zum Essen|wie wird das Wetter morgen|was hast du gesagt|bist du da|was kannst du|wirklich|was ist los|kommst du mit|welcher Tag ist heute|wie war dein Tag|warum denn)?
  (gut gemacht|kein Problem|gern geschehen|Entschuldigung|tut mir leid|Moment mal|einen Augenblick|mal sehen|alles klar|viel Glück|guten Appetit|Gesundheit|macht nichts|erzähl mir einen Witz|spiel Musik|es regnet schon wieder|schönes Wetter heute|lass mich überlegen|vielleicht später); (wir|die Kinder|meine Eltern) (gehen|fahren|kommen|waren) (morgen|heute|am Wochenende|später) (ins Kino|nach Berlin|zu Besuch|einkaufen|nach Hause); und dann hat (er|sie) gesagt, dass (es nicht geht|wir warten sollen)
chatter: $talk; $talk; $talk; $filler, $talk; $talk, $talk
roundabout: |
  (wärst du so (nett|lieb) und|sei so gut und|vielleicht) (bringst|holst|gibst|reichst) (|du) mir $target; (bringst|holst|gibst|reichst|zeigst) du mir $mal $target?; (wäre es möglich,|hast du Lust,|versuch mal,|vergiss nicht,) (mir|) $target zu (bringen|holen|öffnen|finden); es wäre (nett|toll), wenn du (mir|) $target (bringst|holen könntest|aufhebst); du (sollst|musst|kannst) $target $doing
  (gib|reich|schieb|wirf|bring|hol) $mal $target (rüber|her|runter|raus|hoch); (räum|wisch|trockne|spül|stell|dreh|steck|pack|häng|heb|zieh) $mal $short (ab|auf|aus|ein|um|weg|raus); $target (brauche ich|hätte ich gern|will ich|kannst du wegwerfen|bringst du mir bitte); $target, (bring|hol|gib) (ihn|sie|es|den|die|das) (mir|her); her mit {t $dem $noun}
  ich (komme|komm) nicht an $target (ran|heran), (holst du es|hilfst du mir|gib sie mir); da (liegt|steht|ist) {t <ein/eine/ein> $pre $noun}, (heb das auf|bring das her|nimm sie mit); (auf dem Tisch|in der Küche|im Schrank) (liegt|steht) {t $der $noun}, (hol|bring) (ihn|sie|es) (|mir); $give $target, (ich brauche das|damit ich anfangen kann|bevor es runterfällt); (nimm|hol) {t $plain} (aus dem Schrank|vom Tisch|aus der Tasche) und $put (ihn|sie|es) $goal; $short $goal (|bitte|stellen|legen)
gossip: |
  (er|sie|mein Bruder|die Nachbarin|Oma|$friend|der Arzt) (hat|hatte) (gestern|schon|nie|wieder|letzte Woche) (angerufen|nichts gesagt|Geburtstag|ein neues Auto gekauft|davon erzählt|verschlafen|gewonnen|recht); (hast|warst|bist|willst) du (schon gegessen|mit Mama gesprochen|die Nachrichten gesehen|schon mal in Italien|heute Abend da|das gewusst)?; das (war|ist) (ein|wirklich ein) (langer Tag|schöner Abend|guter Kaffee|Problem|Witz)
  (das (sagt er immer|glaube ich nicht|kann sein|macht Sinn|weiß keiner|geht schon|kommt darauf an)|so ist das Leben|was für ein (Tag|Wetter|Zufall)|morgen soll es (regnen|schneien)|es klingelt|mal schauen|wir sehen uns|schreibt es in die Kommentare|Untertitelung (des ZDF|aufgrund der Audioqualität nicht möglich)|keine Ursache|wie auch immer)
