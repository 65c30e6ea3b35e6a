# Model-written French. grammar.py explains the notation.
contractions: {de le: du, à le: au, de les: des, à les: aux, le: l, la: l, de: d}
filler: euh; bon; alors; ben; ok; dis; tiens; et; maintenant; bah; pardon; excuse-moi; oui; merci; du coup; au fait; écoute; voilà
open: ;;;;;;;; $name,; (hé|salut|bonjour|dis|ok) $name,; s'il te plaît,; $filler,; $filler,; $reason,
reason: j'ai (soif|faim|froid); je suis (pressé|fatiguée); sois gentil; quand tu peux; si ça ne te dérange pas; je n'y arrive pas; rends-moi service
close: ;;;;;;; , s'il te plaît; s'il te plaît; , s'il vous plaît; , merci; , $name; , tu veux?; maintenant; pour moi; doucement; , $reason
e: </e>
le: <le/la>; <le/la>; <le/la>; <le/la>; <ce/cette>; <ce/cette>; <ce/cette>; <mon/ma>; <un/une>; (<cet/cette>|<ton/ta>|<le/la>)
colour: "[rouge:red]; [orange:orange]; [(jaune|jaune|doré$e):yellow]; [vert$e:green]; [bleu$e:blue]; [(<violet/violette>|mauve):purple]; [rose:pink]; [(marron|brun$e|beige):brown]; [noir$e:black]; [<blanc/blanche>:white]; [(gris|argenté)$e:grey]; [rouge:red]; [bleu:blue] [(foncé|clair):looks]"
adjective: (vide|sale|propre|en bois|en plastique|en verre|en métal|à rayures|à pois|à carreaux|à fleurs|en carton); (plein|rond|carré|cassé|ouvert|mouillé|rayé|transparent|brillant|froid|plié|coloré)$e
size: (|plus) [(grand$e|<gros/grosse>):big]; (|plus) [petit$e:small]; (|plus) [petit$e:small]; (plus [haut$e:tall]|plus [(court$e|<bas/basse>):short]|[grand$e:big])
quality: $colour; $colour; $colour; [$adjective:looks]; $size; $size
adj: ;;;;; $colour; $colour; [$adjective:looks]; ($colour [$adjective:looks]|<le/la> plus [grand$e:big]|<le/la> plus [petit$e:small]|[de (eau|lait|café|vin|céréales|thé|jus|bière|biscuits):looks]|[de (lait|eau|céréales):looks])
pre: ;;;;;;;; $size; ([<vieux/vieille>:looks]|$size|, euh,)
noun: "[$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [$thing:n]; [($thing|$invented):n]"
many: (les|ces|ces|tous les|toutes les|mes|les deux|des) [(verres|livres|assiettes|chaussures|chaussettes|jouets|papiers|coussins|crayons|couverts|tasses|bouteilles|canettes|clés|boîtes|pommes|serviettes|chaises|fleurs|médicaments|rideaux|vêtements):ns] (||||[rouges:red]|[bleus:blue]|[sales:looks]|[vertes:green]|[vides:looks]); (les|mes|ces) [(lunettes|ciseaux|écouteurs|lunettes de soleil):n]
with: "[avec (le tigre|le couvercle|une anse|le chat|le logo|des rayures|des fleurs|le bouchon rouge|l'étiquette bleue|le dessin) (||dessus):looks]; [(sans couvercle|au couvercle vert|qui a une étoile):looks]"
side: (de|à|tout à|sur la) ([gauche:left]|[droite:right]); (de|à) ([gauche:left]|[droite:right]); (du|au) [(milieu|centre):middle]; (à|sur) ([ma:speaker]|[ma:speaker]|ta) ([gauche:left]|[droite:right]); (<le/la>|qui est) plus [(près|proche):near] (|de toi|de [moi:speaker]); (<le/la> plus [(loin|éloigné$e):far]|du [fond:far]|du [haut:top]|du [bas:bottom]|de [devant:near])
relation: "[sur:on]; [sur:on]; [dans:in]; [(sous|en dessous de):under]; [au-dessus de:above]; [(à côté de|près de):next to]; [à côté de:next to]; à [gauche de:left of]; à [droite de:right of]; [derrière:behind]; [(devant|en face de):in front of]"
furniture: <canapé/table>; <bureau/table>; <tiroir/boîte>; <évier/chaise>; <placard/étagère>; <lit/poubelle>; <frigo/fenêtre>; $thing; $thing; $thing
located: (||qui est|posé$e) $relation {a <le/la> [$furniture:n] $adj}; (|qui est|qui se trouve) $relation {a $le [$furniture:n]}; $side; $side; $with
aside: là; là-bas; là-bas; ici; juste là; par terre; qui est là; dans la (cuisine|chambre|salle de bain); du (salon|frigo|placard); que je te montre
post: ;;;;;; $located; $located; $aside
plain: $le $pre $noun $adj; $le $pre $noun $adj; $le $noun $adj; $le $noun; $le $noun; $many; (<ce/cette> $noun -(là|ci)|(du|un peu de) [(pain|lait|sel|café|papier):n])
deictic: "[(ça|ça|ceci|cela):it]; [ça:it] (|là|là-bas); [<celui/celle>-(là|ci):it]; [<celui/celle>-là:it]; (ce [(truc|machin|bidule):it]|cette [chose:it]|cet [objet:it]|le [truc:it] $colour) (|là); <le/la> $quality; <le/la> $colour; ([(ceux|celles)-là:them]|ces [(trucs|choses):them])"
target: "{t $plain $post}; {t $plain $post}; {t $plain $post}; {t $plain $post}; {t $deictic}; {t ([<celui/celle>:it] $located|$deictic)}"
short: "{t $plain}; {t $plain}; {t $deictic}"
room: la [(cuisine|chambre|salle de bain|salle à manger|entrée):room]; le [(salon|couloir|jardin|garage|séjour|coin):room]
spot: "[(là|ici|là-bas|là-bas):spot]; (par|juste) [(là|ici):spot]; [là-(dedans|dessus):spot]; à cet [endroit:spot]"
goal: "{d $spot}; {d $spot}; (dans|à) {d $room}; (sur|dans|sur|dans|à|à côté de|sous|près de|devant) {d $le $pre [$furniture:n] $adj (||||$side)}; (sur|dans) {d $le [$furniture:n]}; par {d [terre:room]}"
somebody: (cette|la) [(personne|femme|dame|fille):n] (||là-bas|[avec les lunettes:looks]); (cet [homme:n]|(ce|le) [(monsieur|garçon|type):n]) (||[en chemise rouge:looks])
give: apporte-moi; apporte-moi; donne-moi; donne-moi; passe-moi; passe-moi; prends; (attrape|ramasse|apporte|va chercher); (amène-moi|ramène-moi|montre-moi|apportez-moi|donnez-moi|file-moi|va me chercher|tu me passes|tu m'apportes|prenez|rapporte-moi|tends-moi)
do: cherche; trouve; ouvre; ferme; lave; nettoie; allume; éteins; jette; range; soulève; tiens; regarde; vérifie; vide; remplis; arrose; déplace; enlève; plie; essuie; sors; branche
doing: m'apporter; m'apporter; me donner; me passer; prendre; attraper; ramasser; chercher; ouvrir; fermer; laver; allumer; éteindre; jeter; aller chercher; nettoyer; ranger; me ramener
put: mets; mets; pose; pose; apporte; range; (jette|place|emmène|dépose|déplace|mettez|porte|laisse)
can: peux-tu; tu peux; tu peux; pourrais-tu; tu pourrais; est-ce que tu peux; (pouvez|pourriez)-vous; tu veux bien
oops: ", non,; , enfin,; , pardon,; , non, attends,; , je veux dire; , ou plutôt; , non, plutôt; , euh non,"
errand: |
  $give $target; $give $target; $give $target; $give (|donc|, euh,|vite) $target; $do $target; $do $target; $can $doing $target?; $can $doing $target (|, s'il te plaît)?; (prends|attrape|ramasse|ouvre) {t [(le|la):it]}
  $put $short $goal; $put $short $goal; $put {t [(ça|ceci):it]} $goal; $can (mettre|poser|ranger|apporter) $short $goal?; (prends|attrape|ramasse) $target et ((mets-le|pose-la|mets-la|range-le) $goal|apporte-le-moi|donne-la-moi)
  (va|allez) (dans la cuisine|au salon|dans la chambre|à la table) et ($give|$do) $target; (va|va|avance|allez|dirige-toi) ((vers|à|jusqu'à|près de) {d $le $noun $adj}|(dans|à) {d $room}); (va|va|mets-toi|reste|attends|place-toi|arrête-toi|nettoie) {d $spot}; (mets-le|pose-le|pose-la|laisse-le|mets-les) $goal; (suis|accompagne|aide|suivez) {t $somebody}; (donne|apporte) $short à {d $somebody}
  (je veux|je voudrais|j'aimerais|il me faut|je cherche|j'ai besoin de|j'aimerais que tu m'apportes|je prends) $target; je peux avoir $target?; tu vois $target? (apporte-le-moi|prends-la); {t $le $noun} va $goal; (je ne trouve pas|j'ai perdu|j'ai fait tomber) {t $plain}, (tu peux chercher|aide-moi); $short, (apporte-le-moi|tu peux me la passer|jette-le)
  $give {x $plain} $oops {t $plain}; $give {x $le $noun} $oops {t $le $noun}; $give {x $le $noun $colour} $oops {t <le/la> $colour}; $give {t $plain}, pas {x ($plain|<le/la> $quality)}; $give {t $plain} au lieu de {x $plain}; $give {t $plain} et {t $plain}; $give {t $le $noun}, {+ (<le/la> $quality|<celui/celle> $located)}
request: $open $errand $close
choice: <le/la> $quality; <le/la> $quality; [<celui/celle>:it] $located; [<celui/celle>:it] $side; $plain $post; $plain; <le/la> $noun; (<le/la> ([<premier/première>:1]|[(deuxième|second$e):2]|[troisième:3])|(|le) numéro ([un:1]|[deux:2]|[trois:3])); ([<celui/celle>:it]|le [truc:it]|la [chose:it]) $relation {a [(ça|lui|celui-là):it]}; ($noun|les [deux:them]|à ([gauche:left]|[droite:right]))
fragment: (||||$filler,|oui,) {t $choice} (|||, s'il te plaît); (||$name,) $target (||, s'il te plaît); {t $deictic}; {x $le $noun} $oops {t $le $noun}
nope: non; non; non, non; pas celui-là; non, pas celle-là; pas ça; mais non; non, pardon; c'est pas ça
meant: ;;;; je veux dire; je voulais; plutôt; je parle de; j'ai dit
another: (l'|l'|<un/une>) [autre:other] (|||$noun)
correction: $nope, $meant {t $choice}; $nope, $meant {t ($choice|$deictic)}; (|$nope,|$nope,) $meant {t $another}; (|non,) pas {x <le/la> $noun $adj}, (||mais) {t $choice}; (|non,) pas {x (<le/la> $quality|[(celui-là|celle-là|ça|celui-ci):it])}; je voulais dire {t $choice}; {t $choice}, pas {x $choice}
asking: qu'est-ce que {t [c:it]}'est; (qu'est-ce que c'est que|c'est quoi|c'est quoi,) {t ($deictic|[ça:it]|<ce/cette> $noun)}; où (est|se trouve|j'ai mis) {t $le $noun $adj}; où sont {t $many}; (tu sais|dis-moi) ce que c'est, {t [ça:it]}; (à qui est|de quelle couleur est|comment s'appelle|à quoi sert|qu'y a-t-il dans) {t (<ce/cette> $noun|ce [truc:it])}; (tu vois|tu as vu|as-tu vu) $target; est-ce que {t $le $noun} est (vide|propre|allumé); {t [ça:it]}, c'est quoi; qui est {t $somebody}
question: (||||$filler,|$name,) $asking?
move: (||$name,) (tourne à (gauche|droite)|fais demi-tour|viens (ici|avec moi|vers moi)|suis-moi|avance (|un peu|de $number mètres)|recule|va (tout droit|moins vite)|pousse-toi|regarde-moi) (||, s'il te plaît)
aye: oui; oui; ouais; exactement; c'est ça; tout à fait; d'accord; voilà; exact; bien sûr; c'est bien ça; absolument
confirm: $aye; oui, ($aye|s'il te plaît|merci|celui-là|celle-là|c'est (lui|celle-là))
deny: (non|non, non|nan|pas du tout|mais non); (|non,) (c'est faux|ce n'est pas ça|c'est pas ça|tu te trompes|c'est pas le bon|ce n'est pas la bonne)
neither: (||non,) ((aucun|aucune) (|des deux|de ceux-là|des trois)|ni l'un ni l'autre|ni l'une ni l'autre|rien de tout ça)
cancel: (|||bon,|non,|$name,|finalement,) (laisse tomber|oublie|oublie ça|annule|annuler|arrête|stop|tant pis|peu importe|ce n'est plus la peine|c'est pas grave, laisse|je vais le faire moi-même|ne touche pas à ça|je n'en ai plus besoin|laissez tomber) (|||, merci)
talk: |
  (merci|merci beaucoup) (d'avoir regardé (|cette vidéo)|de votre attention|de m'avoir écouté|pour ton aide|à tous|, $name|); (sous-titres réalisés (par|para) la communauté d'Amara.org|sous-titrage (Société Radio-Canada|ST' 501|FR)|sous-titres par $friend); (abonnez-vous (|à la chaîne)|à la prochaine|n'oubliez pas de vous abonner|musique|applaudissements|à (bientôt|demain|plus tard)|c'est tout pour aujourd'hui)
  (bonjour|salut|bonsoir|bonne (nuit|journée)|au revoir|coucou) (||, $name|à tous); ($name|euh|hum|oh là là|ah bon|zut|bof|ah|mince|mon dieu|bref|oups)
  (je (pense que oui|ne sais pas|crois|crois pas|suis (fatigué|rentrée|au téléphone)|dois (partir|travailler)|reviens tout de suite|te rappelle|ne te parlais pas|vois)|j'ai (faim|sommeil|bien dormi|acheté une nouvelle télé hier)|aucune idée|ça me va|j'adore cette chanson|ça dépend|ça va)
  (le temps est|le film était|le repas était|le travail est|c'est|c'était|c'est|mon chef est|la réunion était|le train est|le match était|ma sœur est) (|très|vraiment|un peu|trop) (bien|génial|horrible|drôle|ennuyeux|intéressant|cher|bizarre|en retard|dommage|gentil) (||aujourd'hui|hier)
  (quelle heure est-il|comment ça va|ça va|comment tu t'appelles|qui es-tu|tu m'entends|qu'est-ce qu'on mange|quel temps fait-il|qu'est-ce que tu as dit|tu es là|que sais-tu faire|vraiment|qu'est-ce qui se passe|tu viens|on est quel jour|il est quelle heure|pourquoi)?
  (bien joué|bravo|pas de problème|de rien|pardon|désolé|un instant|attends une seconde|voyons voir|bonne chance|bon appétit|super|raconte-moi une blague|mets de la musique|il pleut encore|il fait (beau|chaud|froid) aujourd'hui|laisse-moi réfléchir|peut-être plus tard); (demain|ce soir|samedi) (on va|mes parents viennent|je vais|nous allons) (au cinéma|à Paris|dîner|faire les courses|à la maison); et puis (il|elle) m'a dit que (c'était trop tard|ça n'allait pas)
chatter: $talk; $talk; $talk; $filler, $talk; $talk, $talk
roundabout: |
  (il faudrait|il faut|tu vas|essaie de|n'oublie pas de|aide-moi à|ce serait gentil de|ça te dérange de|merci de|veux-tu|tu saurais) $doing $target $close; (tu me donnes|tu me files|tu me ramènes|tu m'attrapes|tu me prêtes|tu peux me filer|tu vas me chercher) $target (|, s'il te plaît)?; (débarrasse|ramasse-moi|attrape-moi|trouve-moi|descends-moi|sors-moi|prête-moi|débranche|rince|réchauffe|pousse|récupère|saisis|jette un œil à|occupe-toi de) $target $close
  $target, (là,|) (tu me l'apportes?|apporte-la|j'en ai besoin|prends-le|donne-la-moi|enlève-le); il y a {t <un/une> $noun $adj $post}, (apporte-le|ramasse-la|prends-le); je n'arrive pas à (attraper|atteindre) $target; (j'aurais besoin de|ce que je veux, c'est|il me faudrait) $target; $give $target (qui traîne|, j'en ai besoin|avant que ça tombe|pour que je commence); (sors|prends) {t $plain} (du placard|de la table|du sac) et (mets-le|pose-la) $goal; $give {t $le $noun} de (la télé|la cuisine|mamie|$friend)
gossip: |
  (il|elle|mon frère|la voisine|mamie|$friend|le médecin) (a appelé|n'a rien dit|a acheté une voiture|est rentré tard|s'est marié|a raison|ne m'écoute jamais|est en vacances) (||hier|la semaine dernière|encore); (tu as (mangé|parlé à maman|vu les infos|bien dormi)|tu viens ce soir|tu le savais|tu aimes le foot)?; c'était (une longue journée|une belle soirée|un bon café|une blague)
  (il dit toujours ça|je n'y crois pas|ça se peut|personne ne le sait|c'est la vie|quelle (journée|chaleur|coïncidence)|(il paraît|je crois) qu'il va pleuvoir|on sonne à la porte|on verra (bien|plus tard)|dites-le en commentaire|il n'y a pas de quoi|franchement, c'est nul|je m'en fiche)
