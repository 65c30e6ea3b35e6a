# Model-written Italian. grammar.py explains the notation.
contractions: {
  di il: del, di la: della, a il: al, a la: alla, da il: dal, da la: dalla, in il: nel, in la: nella,
  su il: sul, su la: sulla, a i: ai, a le: alle, il: l, la: l, una: un, quel: quell, quella: quell,
  del: dell, della: dell, al: all, alla: all, nel: nell, nella: nell, sul: sull, sulla: sull, dal: dall,
}
filler: ehm; eh; allora; dunque; ok; senti; ecco; e; ora; adesso; scusa; dai; sì; grazie; beh; guarda; poi; cioè
open: ;;;;;;;; $name,; (ehi|ciao|senti|ok|buongiorno) $name,; per favore; robot; $filler,; $filler,; $reason,
reason: ho (sete|fame|freddo|fretta); non ci arrivo; fammi un favore; quando puoi; se non ti dispiace; sono stanco; voglio (leggere|fare la doccia|guardare un film|cucinare); è buio
close: ;;;;;;;; , per favore; per favore; , per piacere; per cortesia; , grazie; , $name; subito; lentamente; velocemente; , $reason
o: <o/a>
il: <il/la>; <il/la>; <il/la>; <il/la>; <il/la>; <quel/quella>; <quel/quella>; <questo/questa>; <il mio/la mia>; <un/una>; (<lo/la>|<quello/quella>|<il tuo/la tua>|<del/della>)
colour: "[ross$o:red]; [arancione:orange]; [(giall|giall|dorat)$o:yellow]; [verde:green]; [(blu|blu|azzurr$o|celeste):blue]; [(viola|lilla):purple]; [rosa:pink]; [(marrone|beige):brown]; [ner$o:black]; [bianc$o:white]; [(grigi|argentat)$o:grey]; [ross$o:red]; [blu:blue] [(scuro|chiaro):looks]"
adjective: (vuot|pien|sporc|pulit|vecchi|nuov|rotond|quadrat|rott|apert|bagnat|scur|colorat|fredd|lung)$o; (vuot|sporc|pien)$o; (trasparente|a righe|a strisce|a pois|a quadri|a fiori|principale); di (legno|plastica|vetro|metallo|carta|pelle|cartone)
size: (|più) [(grande|grande|gross$o):big]; (|più) [piccol$o:small]; (|più) [alt$o:tall]; (|più) [(bass|cort)$o:short]
quality: $colour; $colour; $colour; [$adjective:looks]; $size; $size; $size $colour; $colour [$adjective:looks]
adj: ;;;;; $quality; $quality; (|[(di (latte|caffè|vino|cereali|biscotti|tè|birra)|d'acqua|del (sale|latte|caffè)|da (cucina|tè|bagno)):looks])
noun: "[$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [($thing|$invented):n]"
many: (i|quei|questi|tutti i|i miei|i due|dei|entrambi i) [(bicchieri|libri|piatti|calzini|giocattoli|fogli|cuscini|vestiti|cavi|fiori|barattoli|biscotti|giornali|panni):ns] (||||[rossi:red]|[blu:blue]|[sporchi:looks]|[bianchi:white]); (le|quelle|queste|tutte le|le mie|delle) [(tazze|bottiglie|lattine|chiavi|scatole|mele|sedie|scarpe|medicine|riviste|luci|posate|tende|finestre|piante):ns] (||||[rosse:red]|[verdi:green]|[vuote:looks]|[nere:black]); ((gli|i miei|quegli) [(occhiali|occhiali da sole):n]|le [(forbici|cuffie):n])
with: "[con (la tigre|il coperchio|il manico|il gatto|il logo|le righe|i fiori|il tappo rosso|l'etichetta blu|il disegno) (||sopra):looks]; [(senza coperchio|col tappo verde|che ha una stella):looks]"
side: (a|di|sulla) ([sinistra:left]|[destra:right]); (a|più a) ([sinistra:left]|[destra:right]); (in [mezzo:middle]|al [centro:middle]); alla ([mia:speaker]|[mia:speaker]|tua) ([sinistra:left]|[destra:right]); più [vicin$o:near] (|a te|a [me:speaker]); (più [lontan$o:far]|in [fondo:far]|in [alto:top]|in [basso:bottom])
relation: "[(su|sopra):on]; [su:on]; [(in|dentro):in]; [sotto:under]; [al di sopra di:above]; [(vicino a|accanto a|di fianco a|vicino):next to]; [(vicino a|accanto a):next to]; (a|alla) [sinistra di:left of]; (a|alla) [destra di:right of]; [(dietro|dietro a):behind]; [(davanti a|di fronte a):in front of]"
furniture: <tavolo/sedia>; <tavolo/mensola>; <cassetto/scatola>; <lavandino/scrivania>; <divano/finestra>; <letto/lavatrice>; <frigo/credenza>; <comodino/porta>; $thing; $thing; $thing
located: (||che è|che sta|che si trova) $relation {a <il/la> [$furniture:n] $adj}; $relation {a $il [$furniture:n]}; $side; $side; $with
aside: lì; là; laggiù; qui; qua; (da|per) terra; (in|dalla|della) (cucina|camera da letto|sala da pranzo); (in|dal|nel|del) (bagno|salotto|soggiorno); dal (tavolo|frigo|cassetto|comodino) (||della cucina); che ti indico; che sta in cucina
post: ;;;;;; $located; $located; $aside; $aside
plain: $il $noun $adj; $il $noun $adj; $il $noun $adj; $il $noun; $il (|, ehm,) $noun; $many; (un po' di [(acqua|pane|latte|sale|carta|frutta):n]|$il $noun|$il $noun)
deictic: "[(quello|questo|quella|questa):it]; [(quello|quella):it] (lì|là|laggiù); [(questo|questa):it] (|qui|qua); (quella [(cosa|roba):it]|quel [(coso|affare|oggetto):it]) (|lì); [quell$o:it] $quality; [quell$o:it] $colour; ([(quelli|quelle|questi):them]|quelle [cose:them])"
target: "{t $plain $post}; {t $plain $post}; {t $plain $post}; {t $plain $post}; {t $plain}; {t $deictic}; {t ([quell$o:it] $located|$deictic)}"
short: "{t $plain}; {t $plain}; {t $plain}; {t $deictic}"
room: (in|nella) [(cucina|camera|camera da letto|sala da pranzo|lavanderia|stanza|sala|cantina):room]; (in|nel|nello|verso il) [(bagno|salotto|soggiorno|corridoio|studio|giardino|garage|ufficio|ripostiglio):room]
spot: "[(lì|là|qui|qua|laggiù):spot] (|||sopra|dentro); (di|da quella|proprio) [(là|lì):spot]; in (quel|questo) [(punto|posto|angolo):spot]"
goal: "{d $spot}; {d $room}; (su|in|su|in|a|sopra|dentro|vicino a|sotto|accanto a|a destra di) {d $il [$furniture:n] $adj (|||||$side|della cucina|in camera da letto)}; (su|in) {d $il [$furniture:n]}; (per {d [terra:room]}|{d $spot})"
somebody: (quella|la|questa) [(persona|donna|signora|ragazza):n] (||lì|[con gli occhiali:looks]); (quel|il) [(uomo|signore|ragazzo|bambino):n] (||[con la camicia rossa:looks])
give: portami; portami; porta mi; dammi; passami; prendi; prendi; (afferra|raccogli|prendimi|porta|vai a prendere); (mostrami|trovami|mi porti|mi passi|mi dai|mi prendi|mi dia|da mmi|passa mi|prendi mi|allungami|recupera)
do: cerca; trova; apri; chiudi; lava; pulisci; accendi; spegni; butta; butta via; metti via; solleva; tieni; guarda; controlla; svuota; riempi; annaffia; sposta; togli; piega; ispeziona; lascia; abbassa; alza; stacca; attacca; avvia; rilascia
doing: portarmi; portare; portar mi; darmi; passarmi; prendere; prendere; afferrare; raccogliere; cercare; trovare; aprire; chiudere; lavare; accendere; spegnere; buttare; pulire; controllare; andare a prendere
put: metti; metti; porta; porta; posa; appoggia; (butta|sposta|lascia|riponi|appendi|poggia|sistema|posiziona)
can: puoi; puoi; potresti; mi puoi; mi potresti; può; ti dispiace; riesci a
oops: ", no,; , anzi,; , scusa,; , no, aspetta,; , volevo dire; , o meglio; , anzi no,; , cioè,"
errand: |
  $give $target; $give $target; $give $target; $give (|per favore|, ehm,|un attimo) $target; $do $target; $do (||attentamente) $target; $can $doing $target?; $can (||per favore) $doing $target (|, per favore)?; {t [(prendilo|prendila|dammelo|portamelo|raccoglilo|passamela|aprilo):it]}
  $put $short $goal; $put $short $goal; $put {t [(questo|quello):it]} $goal; $can (mettere|portare|posare|spostare) $short $goal?; (prendi|afferra|raccogli|trova) $target e ((mettilo|mettila|portalo|posala|porta lo|metti la) $goal|portamelo|dammela|porta me lo)
  (vai|va'|entra) (in cucina|in salotto|in bagno|al tavolo|nella camera da letto|in sala da pranzo) e ($give|$do) $target; $can andare (in cucina|in bagno|in camera) (e|a) $doing $target; (vai|vai|avvicinati|spostati|muoviti|dirigiti|puoi andare) ((a|verso|vicino a|davanti a|a sinistra di|dietro) {d $il $noun $adj}|{d $room}); (vai|vai|mettiti|resta|aspetta|fermati|spostati|pulisci) {d $spot}; (mettilo|posalo|mettila|lascialo|appoggiala) $goal; (segui|accompagna|aiuta|saluta) {t $somebody}; (dai|porta) $short a ({d $somebody}|$friend)
  (voglio|vorrei|mi serve|mi servirebbe|cerco|ho bisogno di|vorrei che mi portassi) $target; posso avere $target?; vedi $target? (portamelo|prendila); {t $il $noun} va $goal; (non trovo|ho perso|mi è caduto) {t $plain}, (puoi cercarlo|aiutami|me lo prendi); $short, (portamelo|me la passi|buttalo); (controlla|vedi|guarda) se {t $il $noun} è (acceso|spenta|aperta|chiuso|pronto); vai (a|verso) {t <il/la> $noun} e (accendilo|spegni la|aprila|chiudi lo)
  $give {x $plain} $oops {t $plain}; $give {x $il $noun} $oops {t $il $noun}; $give {x $il $noun $colour} $oops {t [quell$o:it] $colour}; $give {t $plain}, non {x ($plain|[quell$o:it] $quality)}; $give {t $plain} invece di {x $plain}; $give {t $plain} e {t $plain}; $give {t $il $noun}, {+ quell$o ($quality|$located)}
request: $open $errand $close
choice: "[quell$o:it] $quality; ([quell$o:it]|<il/la>) $quality; [quell$o:it] $located; [quell$o:it] $side; $plain $post; $plain; <il/la> $noun; (<il/la> ([prim$o:1]|[second$o:2]|[terz$o:3])|(|il) numero ([uno:1]|[due:2]|[tre:3])); ([quell$o:it]|la [cosa:it]) $relation {a [(quello|esso|quella):it]}; ($noun|[(entrambi|entrambe):them]|a ([sinistra:left]|[destra:right]))"
fragment: (||||$filler,|sì,) {t $choice} (|||, per favore); (||$name,) $target (||, per favore); {t $deictic}; {x $il $noun} $oops {t $il $noun}
nope: no; no; no, no; non quello; no, non quella; no, scusa; sbagliato; ma no
meant: ;;;; intendo; intendevo; volevo; dicevo; piuttosto
another: (l'|l'|quell'|un) [altr$o:other] (|||$noun)
correction: $nope, $meant {t $choice}; $nope, $meant {t ($choice|$deictic)}; (|$nope,|$nope,) $meant {t $another}; (|no,) non {x <il/la> $noun $adj}, (||ma) {t $choice}; (|no,) non {x [quell$o:it] (|$quality)}; intendevo {t $choice}; {t $choice}, non {x $choice}
asking: (cos'è|che cos'è|cosa è|che cosa è) {t ($deictic|[(quello|questo):it])}; cosa sono {t [(quelli|quelle|questi):them]}; (dov'è|dove si trova|dove ho messo) {t $il $noun $adj}; dove sono {t $many}; (sai|mi dici) cos'è {t [(quello|questo):it]}; (di chi è|di che colore è|come si chiama|a cosa serve|cosa c'è in) {t (<quel/quella> $noun|[(quello|questo):it])}; (vedi|hai visto) $target; {t $il $noun} è (vuoto|pulita|acceso); che (|tipo di) {t $noun} è (quello|questa); chi è {t $somebody}
question: (||||$filler,|$name,) $asking?
move: (||$name,|per favore|puoi) ((gira|girati|vai|spostati) a (sinistra|destra) (||di $number gradi|lentamente)|girati|vieni (qui|con me|da me)|seguimi|segui mi|vai (avanti|indietro|dritto) (|un po'|di $number metri)|torna indietro|rallenta|guardami) (||, per favore)
aye: sì; sì; esatto; giusto; certo; proprio così; va bene; esattamente; corretto; d'accordo; certamente
confirm: $aye; sì, ($aye|per favore|grazie|quello|quella|proprio quello|è quella); proprio (quello|quella)
deny: (no|no, no|ma no|per niente); (|no,) (sbagliato|è sbagliato|non è quello|ti sbagli|non è giusto|hai sbagliato)
neither: (||no,) ((nessuno|nessuna) (|dei due|delle due|di questi|di quelle)|né l'uno né l'altro|né l'una né l'altra|niente di tutto ciò)
cancel: (|||vabbè,|no,|$name,|anzi,) (lascia stare|lascia perdere|non importa|annulla|fermati|fermo|stop|basta|fa niente|non serve più|faccio da solo|dimenticalo|come non detto|non toccarlo|non mi serve più) (|||, grazie)
talk: |
  (grazie|grazie mille) (per la visione|per aver guardato (|il video)|per l'attenzione|per l'aiuto|a tutti|, $name|); sottotitoli (creati dalla comunità Amara.org|e revisione a cura di QTSS|a cura di $friend); (iscriviti al canale|alla prossima|ci vediamo nel prossimo video|musica|applausi|a (presto|domani|dopo)|è tutto per oggi)
  (ciao|buongiorno|buonasera|buonanotte|arrivederci|salve|ehi) (||, $name|a tutti); ($name|ehm|mah|boh|mamma mia|accidenti|ah|oddio|vabbè|uffa|ops)
  (penso di sì|non lo so|credo di no|immagino|sono (stanco|a casa|al telefono)|ho (fame|sonno|dormito bene|comprato una tv nuova ieri)|devo (andare|lavorare)|non ne ho idea|torno subito|ti richiamo|non parlavo con te|capisco|mi sembra giusto|adoro questa canzone|dipende)
  (il tempo|il film|la cena|il lavoro|questo||il mio capo|la riunione|il treno|la partita|mia sorella|il viaggio) (è|era|è stato) (|molto|davvero|un po'|proprio) (bello|fantastico|orribile|divertente|noiosa|interessante|caro|strano|in ritardo|difficile) (||oggi|ieri)
  (che ore sono|come stai|come va|come ti chiami|chi sei|mi senti|cosa c'è per cena|che tempo fa|cosa hai detto|ci sei|cosa sai fare|davvero|che succede|vieni anche tu|che giorno è oggi|com'è andata|perché)?
  (ben fatto|bravo|nessun problema|prego|scusa|mi dispiace|un attimo|dammi un secondo|vediamo|buona fortuna|buon appetito|che bello|che peccato|raccontami una barzelletta|metti un po' di musica|sta piovendo|oggi fa (bel tempo|caldo|freddo)|fammi pensare|magari dopo); (domani|stasera|sabato) (andiamo|vengono i miei|vado) (al cinema|a Roma|a cena|a fare la spesa|a casa); e poi mi ha detto che (non poteva|era tardi)
chatter: $talk; $talk; $talk; $filler, $talk; $talk, $talk
roundabout: |
  (dovresti|devi|bisogna|prova a|ricordati di|aiutami a|saresti così gentile da|ti va di|ti chiedo di|vai a|vammi a|perché non vai a) $doing $target $close; (mi passeresti|mi porteresti|mi prenderesti|mi allunghi|mi cerchi|mi presti|mi trovi|perché non (prendi|cerchi|mi porti)) $target (|, per favore)?; (porta via|tira su|tira fuori|prestami|cercami|scollega|asciuga|scalda|spingi|sciacqua|esamina|osserva|localizza|attiva|disattiva|riavvia|dai un'occhiata a|occupati di|cerca mi|trova mi) $target $close
  $target, (me lo prendi?|me la porti?|mi serve|prendilo|dammela|toglilo di lì); (lì|sul tavolo|per terra|in cucina) c'è {t <un/una> $noun $adj}, (portamelo|raccoglila|prendilo|porta me lo); non (arrivo a|riesco a prendere) $target; (avrei bisogno di|quello che mi serve è|mi servono|mi porti anche) $target; $give $target, (che mi serve|prima che cada|così comincio); (togli|prendi) {t $plain} (dall'armadio|dal tavolo|dalla borsa) e (mettilo|posala) $goal; $give {t $il $noun} (della tv|della cucina|della nonna|di $friend); cerca (in cucina|nel bagno|in camera) $target; (gira a (destra|sinistra)|vieni qui|seguimi|vai avanti) e ($give|$do) $target; vai {d $room} (|lentamente|con me|passando per il corridoio)
gossip: |
  (lui|lei|mio fratello|la vicina|la nonna|$friend|il medico) (ha chiamato|non ha detto niente|ha comprato una macchina|è tornato tardi|si è sposato|ha ragione|non mi ascolta mai|è in vacanza) (||ieri|la settimana scorsa|di nuovo); (hai (mangiato|parlato con la mamma|visto il telegiornale|dormito bene)|vieni stasera|lo sapevi|ti piace il calcio)?; è (stata una lunga giornata|stata una bella serata|stato un buon caffè|uno scherzo)
  (lo dice sempre|non ci credo|può darsi|nessuno lo sa|così è la vita|che (giornata|caldo|coincidenza|noia)|(dicono|mi sa) che pioverà|suonano alla porta|vedremo|ci vediamo|scrivetelo nei commenti|non c'è di che|comunque|secondo me ha torto)
