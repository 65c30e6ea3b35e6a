# Model-written names of everyday things: English; German; Spanish; French; Italian; Japanese.
# The usual name comes first. After the slash: the gender, and p where one thing has a plural name.
# A word that stands in two rows is translated by the first.
|
  cup, coffee cup, teacup; Tasse/f; taza/f; tasse/f; tazza/f, tazzina/f; カップ, コップ, 湯のみ, 湯呑み
  mug, coffee mug; Becher/m; tazón/m; mug/m, gobelet/m; tazzone/m, boccale/m; マグカップ, マグ
  glass, tumbler; Glas/n; vaso/m; verre/m; bicchiere/m; グラス
  wine glass; Weinglas/n; copa/f; verre à vin/m; calice/m; ワイングラス
  bottle, water bottle; Flasche/f; botella/f, botellín/m; bouteille/f, flacon/m, gourde/f; bottiglia/f, bottiglietta/f, borraccia/f, flacone/m; ボトル, 瓶, ペットボトル, びん, ビン
  thermos, flask; Thermoskanne/f; termo/m; thermos/m; termos/m; 水筒, 魔法瓶
  can, soda can, tin; Dose/f, Büchse/f; lata/f; canette/f, boîte de conserve/f; lattina/f, scatoletta/f; 缶, 缶詰
  jar; Einmachglas/n; tarro/m, frasco/m, bote/m; bocal/m; barattolo/m, vasetto/m; ジャー
  jug, pitcher; Krug/m, Kanne/f; jarra/f; carafe/f, pichet/m; brocca/f, caraffa/f; 水差し, ピッチャー
  bowl; Schüssel/f, Schale/f; cuenco/m, bol/m; bol/m, saladier/m; ciotola/f, scodella/f; ボウル, お椀, 茶碗, どんぶり
  plate, dish; Teller/m; plato/m; assiette/f, plat/m; piatto/m; 皿, お皿, プレート
  fork; Gabel/f; tenedor/m; fourchette/f; forchetta/f; フォーク
  knife; Messer/n; cuchillo/m; couteau/m; coltello/m; ナイフ, 包丁
  spoon, teaspoon; Löffel/m; cuchara/f, cucharilla/f; cuillère/f; cucchiaio/m, cucchiaino/m; スプーン
  chopsticks/p; Stäbchen/np; palillos/mp; baguettes/fp; bacchette/fp; 箸, お箸
  pan, frying pan; Pfanne/f; sartén/f; poêle/f; padella/f; フライパン
  pot, saucepan; Topf/m; olla/f, cazuela/f; casserole/f, pot/m, marmite/f; pentola/f; 鍋, お鍋
  lid; Deckel/m; tapa/f; couvercle/m; coperchio/m; ふた, 蓋
  kettle; Wasserkocher/m, Kessel/m; hervidor/m; bouilloire/f; bollitore/m; やかん, ケトル
  teapot; Teekanne/f; tetera/f; théière/f; teiera/f; 急須, ティーポット
  tray; Tablett/n; bandeja/f; plateau/m; vassoio/m; トレー, お盆
  cutting board; Schneidebrett/n, Brett/n; tabla/f; planche/f; tagliere/m; まな板
  ladle; Kelle/f; cucharón/m; louche/f; mestolo/m; おたま
  spatula; Pfannenwender/m; espátula/f; spatule/f; spatola/f; フライ返し
  whisk; Schneebesen/m; batidor/m; fouet/m; frusta/f; 泡立て器
  corkscrew, bottle opener; Korkenzieher/m, Öffner/m; sacacorchos/m, abridor/m; tire-bouchon/m; cavatappi/m, apribottiglie/m; 栓抜き
  salt shaker, shaker; Salzstreuer/m; salero/m; salière/f; saliera/f; 塩入れ
  napkin; Serviette/f; servilleta/f; serviette de table/f; tovagliolo/m; ナプキン
  tablecloth; Tischdecke/f; mantel/m; nappe/f; tovaglia/f; テーブルクロス
  sponge; Schwamm/m; esponja/f; éponge/f; spugna/f; スポンジ
  cloth, rag; Lappen/m, Tuch/n; trapo/m, paño/m; chiffon/m, torchon/m; straccio/m, panno/m; 布巾, 雑巾, ふきん
  towel; Handtuch/n; toalla/f; serviette/f; asciugamano/m; タオル
  tissue; Taschentuch/n; pañuelo/m; mouchoir/m; fazzoletto/m; ティッシュ, ハンカチ
  toilet paper, paper roll; Klopapier/n, Toilettenpapier/n; papel higiénico/m; papier toilette/m; carta igienica/f; トイレットペーパー
  refrigerator, fridge, freezer; Kühlschrank/m; nevera/f, frigorífico/m, refrigerador/m; frigo/m, réfrigérateur/m; frigorifero/m, frigo/m; 冷蔵庫
  oven; Ofen/m; horno/m; four/m; forno/m; オーブン
  stove, cooker; Herd/m; estufa/f, fogón/m; cuisinière/f; fornello/m, stufa/f; コンロ
  microwave; Mikrowelle/f; microondas/m; micro-ondes/m; microonde/m; 電子レンジ, レンジ
  toaster; Toaster/m; tostadora/f; grille-pain/m; tostapane/m; トースター
  coffee maker, coffee machine; Kaffeemaschine/f; cafetera/f; cafetière/f, machine à café/f; caffettiera/f, macchina del caffè/f; コーヒーメーカー
  rice cooker; Reiskocher/m; arrocera/f; cuiseur à riz/m; cuociriso/m; 炊飯器
  blender, mixer; Mixer/m; batidora/f, licuadora/f; mixeur/m; frullatore/m; ミキサー
  dishwasher; Spülmaschine/f, Geschirrspüler/m; lavavajillas/m; lave-vaisselle/m; lavastoviglie/f; 食洗機
  washing machine, dryer; Waschmaschine/f; lavadora/f; machine à laver/f, lave-linge/m; lavatrice/f; 洗濯機
  sink; Spüle/f, Waschbecken/n; fregadero/m, lavabo/m; évier/m, lavabo/m; lavandino/m, lavello/m, lavabo/m; シンク, 流し, 洗面台
  faucet, tap; Wasserhahn/m; grifo/m; robinet/m; rubinetto/m; 蛇口
  toilet; Toilette/f, Klo/n; inodoro/m, váter/m; toilettes/fp; gabinetto/m; 便器
  shower; Dusche/f; ducha/f; douche/f; doccia/f; シャワー
  bathtub; Badewanne/f; bañera/f; baignoire/f; vasca/f; 浴槽
  apple; Apfel/m; manzana/f; pomme/f; mela/f; りんご, リンゴ, 林檎
  banana; Banane/f; plátano/m, banana/f; banane/f; banana/f; バナナ
  orange, tangerine; Orange/f, Apfelsine/f, Mandarine/f; naranja/f, mandarina/f; orange/f, clémentine/f; arancia/f, mandarino/m; オレンジ, みかん, ミカン
  lemon, lime; Zitrone/f; limón/m; citron/m; limone/m; レモン
  pear; Birne/f; pera/f; poire/f; pera/f; 梨
  peach; Pfirsich/m; melocotón/m; pêche/f; pesca/f; 桃
  strawberry; Erdbeere/f; fresa/f; fraise/f; fragola/f; いちご, イチゴ
  grapes/p; Traube/f; uva/f; raisin/m; uva/f; ぶどう
  fruit; Obst/n, Frucht/f; fruta/f; fruit/m; frutta/f; 果物
  tomato; Tomate/f; tomate/m; tomate/f; pomodoro/m; トマト
  potato; Kartoffel/f; patata/f, papa/f; pomme de terre/f; patata/f; じゃがいも
  onion; Zwiebel/f; cebolla/f; oignon/m; cipolla/f; 玉ねぎ
  carrot; Karotte/f, Möhre/f; zanahoria/f; carotte/f; carota/f; にんじん, 人参
  cucumber; Gurke/f; pepino/m; concombre/m; cetriolo/m; きゅうり
  broccoli; Brokkoli/m; brócoli/m; brocoli/m; broccolo/m; ブロッコリー
  egg; Ei/n; huevo/m; œuf/m, oeuf/m; uovo/m; 卵, たまご
  bread, loaf; Brot/n, Brötchen/n; pan/m; pain/m, baguette/f; pane/m; パン
  sandwich; Sandwich/n; bocadillo/m, sándwich/m; sandwich/m; panino/m, tramezzino/m; サンドイッチ
  pizza; Pizza/f; pizza/f; pizza/f; pizza/f; ピザ
  hot dog, sausage; Würstchen/n, Wurst/f; perrito caliente/m, salchicha/f; saucisse/f; salsiccia/f; ホットドッグ
  cake; Kuchen/m, Torte/f; pastel/m, tarta/f; gâteau/m; torta/f; ケーキ
  donut; Donut/m; rosquilla/f; beignet/m; ciambella/f; ドーナツ
  cookie, biscuit; Keks/m; galleta/f; biscuit/m; biscotto/m; クッキー
  chocolate, chocolate bar; Schokolade/f; chocolate/m; chocolat/m; cioccolato/m; チョコレート, チョコ
  candy, snack; Bonbon/n; caramelo/m; bonbon/m; caramella/f; お菓子, 飴
  cereal, cereal box; Müsli/n; cereales/mp; céréales/fp; cereali/mp; シリアル
  cheese; Käse/m; queso/m; fromage/m; formaggio/m; チーズ
  butter; Butter/f; mantequilla/f; beurre/m; burro/m; バター
  yogurt; Joghurt/m; yogur/m; yaourt/m; yogurt/m; ヨーグルト
  milk; Milch/f; leche/f; lait/m; latte/m; 牛乳, ミルク
  water; Wasser/n; agua/m; eau/f; acqua/f; 水, お水
  juice, orange juice; Saft/m; zumo/m, jugo/m; jus/m; succo/m; ジュース
  coffee; Kaffee/m; café/m; café/m; caffè/m; コーヒー
  tea; Tee/m; té/m; thé/m; tè/m; お茶, 紅茶
  beer; Bier/n; cerveza/f; bière/f; birra/f; ビール
  wine; Wein/m; vino/m; vin/m; vino/m; ワイン
  drink, coke, soda; Getränk/n, Cola/f; bebida/f, refresco/m; boisson/f, coca/m; bibita/f, bevanda/f; 飲み物, コーラ
  salt; Salz/n; sal/f; sel/m; sale/m; 塩, お塩
  pepper; Pfeffer/m; pimienta/f; poivre/m; pepe/m; こしょう, 胡椒
  sugar; Zucker/m; azúcar/m; sucre/m; zucchero/m; 砂糖
  oil, olive oil; Öl/n; aceite/m; huile/f; olio/m; 油
  sauce, ketchup, mustard; Soße/f, Ketchup/m; salsa/f; sauce/f; salsa/f, maionese/f; ソース, 醤油, ケチャップ
  jam, honey; Marmelade/f; mermelada/f; confiture/f; marmellata/f; ジャム
  rice; Reis/m; arroz/m; riz/m; riso/m; お米
  chair; Stuhl/m; silla/f; chaise/f; sedia/f; 椅子, いす, イス
  armchair; Sessel/m; sillón/m; fauteuil/m; poltrona/f; 肘掛け椅子
  stool; Hocker/m; taburete/m; tabouret/m; sgabello/m; スツール
  bench; Bank/f; banco/m; banc/m; panca/f, panchina/f; ベンチ
  couch, sofa; Sofa/n, Couch/f; sofá/m; canapé/m; divano/m; ソファ, ソファー
  table, dining table, coffee table; Tisch/m; mesa/f, mesita/f; table/f; tavolo/m, tavolino/m, tavola/f; テーブル
  desk; Schreibtisch/m; escritorio/m; bureau/m; scrivania/f; 机, デスク
  nightstand, bedside table; Nachttisch/m; mesilla/f; table de nuit/f; comodino/m; ナイトテーブル
  counter; Theke/f, Arbeitsplatte/f; encimera/f; comptoir/m, plan de travail/m; bancone/m; カウンター
  bed; Bett/n; cama/f; lit/m; letto/m; ベッド
  shelf, rack; Regal/n; estante/m, estantería/f; étagère/f; scaffale/m, mensola/f, ripiano/m; 棚
  bookshelf, bookcase; Bücherregal/n; librero/m; bibliothèque/f; libreria/f; 本棚
  cabinet, cupboard; Schrank/m; armario/m, alacena/f; placard/m, meuble/m; armadietto/m, credenza/f, mobile/m; 戸棚, 食器棚
  closet, wardrobe; Kleiderschrank/m; ropero/m; armoire/f; armadio/m; クローゼット
  dresser; Kommode/f; cómoda/f; commode/f; cassettiera/f; たんす, タンス
  drawer; Schublade/f; cajón/m; tiroir/m; cassetto/m; 引き出し
  door; Tür/f; puerta/f; porte/f; porta/f; ドア, 扉
  window; Fenster/n; ventana/f; fenêtre/f; finestra/f; 窓
  curtain, blind; Vorhang/m, Gardine/f; cortina/f, persiana/f; rideau/m, volet/m; tenda/f, persiana/f, tapparella/f; カーテン
  rug, carpet, mat; Teppich/m, Matte/f; alfombra/f; tapis/m; tappeto/m; マット, じゅうたん, カーペット
  pillow, cushion; Kissen/n; almohada/f, cojín/m; coussin/m, oreiller/m; cuscino/m; 枕, クッション, まくら, 座布団
  blanket; Decke/f; manta/f; couverture/f, plaid/m; coperta/f; 毛布, 布団, ブランケット
  lamp, light, desk lamp; Lampe/f, Licht/n; lámpara/f, luz/f; lampe/f, lumière/f; lampada/f, luce/f; ランプ, ライト, 電気, 照明
  flashlight, torch; Taschenlampe/f; linterna/f; lampe de poche/f; torcia/f; 懐中電灯
  switch, light switch; Schalter/m; interruptor/m; interrupteur/m; interruttore/m; スイッチ
  socket, outlet; Steckdose/f; enchufe/m; prise/f; presa/f; コンセント
  candle; Kerze/f; vela/f; bougie/f; candela/f; ろうそく, キャンドル
  mirror; Spiegel/m; espejo/m; miroir/m; specchio/m; 鏡
  picture, painting, photo, picture frame; Bild/n, Foto/n, Gemälde/n; cuadro/m, foto/f; tableau/m, photo/f, cadre/m; quadro/m, foto/f, cornice/f; 絵, 写真
  poster; Poster/n; póster/m, cartel/m; affiche/f; poster/m; ポスター
  clock, alarm clock; Uhr/f, Wecker/m; reloj/m, despertador/m; horloge/f, réveil/m, pendule/f; orologio/m, sveglia/f; 時計, 目覚まし時計
  watch; Armbanduhr/f; reloj de pulsera/m; montre/f; orologio da polso/m; 腕時計
  vase; Vase/f; jarrón/m, florero/m; vase/m; vaso/m; 花瓶
  plant, potted plant; Pflanze/f, Blumentopf/m; planta/f, maceta/f; plante/f; pianta/f; 植物, 植木鉢, 観葉植物
  flower; Blume/f; flor/f; fleur/f; fiore/m; 花, お花
  watering can; Gießkanne/f; regadera/f; arrosoir/m; annaffiatoio/m; じょうろ
  fan; Ventilator/m; ventilador/m; ventilateur/m; ventilatore/m; 扇風機
  heater, radiator; Heizung/f; radiador/m, calefactor/m; radiateur/m; termosifone/m, caldaia/f; ヒーター, ストーブ
  air conditioner; Klimaanlage/f; aire acondicionado/m; climatiseur/m; condizionatore/m; エアコン
  tv, television; Fernseher/m; televisor/m, tele/f, televisión/f; télé/f, télévision/f; televisore/m, televisione/f, tv/f; テレビ
  remote control, remote, tv remote; Fernbedienung/f; mando/m, mando a distancia/m, control remoto/m; télécommande/f; telecomando/m; リモコン
  cell phone, phone, mobile phone, smartphone, mobile, telephone; Handy/n, Telefon/n, Smartphone/n; móvil/m, teléfono/m, celular/m; téléphone/m, portable/m; telefono/m, cellulare/m, telefonino/m; スマホ, 携帯, 電話, 携帯電話, スマートフォン
  laptop; Laptop/m, Notebook/n; portátil/m; ordinateur portable/m; portatile/m; ノートパソコン
  computer, pc; Computer/m, Rechner/m; ordenador/m, computadora/f; ordinateur/m, ordi/m; computer/m, pc/m; パソコン, コンピューター
  tablet, ipad; Tablet/n; tableta/f; tablette/f; tablet/m; タブレット
  monitor, screen; Bildschirm/m, Monitor/m; pantalla/f, monitor/m; écran/m; schermo/m, monitor/m; モニター, 画面
  keyboard; Tastatur/f; teclado/m; clavier/m; tastiera/f; キーボード
  mouse, computer mouse; Maus/f; ratón/m; souris/f; mouse/m; マウス
  printer; Drucker/m; impresora/f; imprimante/f; stampante/f; プリンター
  speaker; Lautsprecher/m; altavoz/m; enceinte/f; altoparlante/m; スピーカー
  radio, stereo; Radio/n; radio/f; radio/f; radio/f, stereo/m; ラジオ
  headphones/p, earphones/p, headset; Kopfhörer/m; auriculares/mp, cascos/mp; casque/m, écouteurs/mp; cuffie/fp, auricolari/mp; ヘッドホン, イヤホン
  microphone; Mikrofon/n; micrófono/m; micro/m; microfono/m; マイク
  camera; Kamera/f; cámara/f; appareil photo/m, caméra/f; fotocamera/f, macchina fotografica/f; カメラ
  charger, phone charger; Ladegerät/n; cargador/m; chargeur/m; caricabatterie/m, caricatore/m; 充電器
  cable, usb cable, extension cord; Kabel/n; cable/m; câble/m; cavo/m; ケーブル, コード
  battery; Batterie/f, Akku/m; pila/f, batería/f; pile/f, batterie/f; batteria/f, pila/f; 電池
  game controller, controller, joystick; Controller/m; mando de la consola/m; manette/f; controller/m; コントローラー
  calculator; Taschenrechner/m; calculadora/f; calculatrice/f; calcolatrice/f; 電卓
  book; Buch/n; libro/m; livre/m, bouquin/m; libro/m; 本, 絵本
  notebook, notepad; Heft/n, Notizbuch/n, Block/m; cuaderno/m, libreta/f; cahier/m, carnet/m; quaderno/m, taccuino/m, agenda/f; ノート, 手帳
  magazine; Zeitschrift/f; revista/f; magazine/m, revue/f; rivista/f; 雑誌
  newspaper; Zeitung/f; periódico/m; journal/m; giornale/m; 新聞
  paper, document, note; Papier/n, Zettel/m, Blatt/n; papel/m, hoja/f; papier/m, feuille/f; foglio/m, carta/f; 紙, 書類
  envelope, letter; Umschlag/m, Brief/m; sobre/m, carta/f; enveloppe/f, lettre/f; lettera/f; 封筒, 手紙
  folder, binder; Ordner/m, Mappe/f; carpeta/f; dossier/m, classeur/m; cartella/f; ファイル
  card, credit card; Karte/f; tarjeta/f; carte/f; tessera/f, biglietto/m; カード
  calendar; Kalender/m; calendario/m; calendrier/m; calendario/m; カレンダー
  pen; Stift/m, Kugelschreiber/m, Kuli/m; bolígrafo/m, boli/m; stylo/m; penna/f; ペン, ボールペン
  pencil; Bleistift/m; lápiz/m; crayon/m; matita/f; 鉛筆, えんぴつ
  marker, highlighter; Filzstift/m, Marker/m; rotulador/m; feutre/m, marqueur/m; pennarello/m; マーカー
  eraser; Radiergummi/m; goma/f; gomme/f; gomma/f; 消しゴム
  ruler; Lineal/n; regla/f; règle/f; righello/m; 定規
  scissors/p; Schere/f; tijeras/fp; ciseaux/mp; forbici/fp; はさみ, ハサミ
  stapler; Tacker/m, Hefter/m; grapadora/f; agrafeuse/f; cucitrice/f, spillatrice/f; ホッチキス
  tape, duct tape; Klebeband/n; cinta/f, celo/m; scotch/m, ruban/m; nastro/m, scotch/m; テープ
  glue; Kleber/m; pegamento/m; colle/f; colla/f; のり
  box, cardboard box, tissue box, carton; Schachtel/f, Kiste/f, Karton/m, Box/f, Kasten/m; caja/f, cartón/m; boîte/f, carton/m, caisse/f; scatola/f, scatolone/m, cassa/f; 箱, 段ボール, ダンボール, ボックス
  package, pack, packet, parcel; Paket/n, Packung/f; paquete/m; paquet/m, colis/m; pacco/m, pacchetto/m, confezione/f; 荷物, パック
  container, lunch box; Behälter/m; recipiente/m, táper/m; récipient/m; contenitore/m; 容器, 弁当箱
  case, pencil case; Etui/n; estuche/m; étui/m, trousse/f; astuccio/m, custodia/f; ケース, 筆箱
  basket, laundry basket; Korb/m; cesta/f, cesto/m; panier/m, corbeille/f; cesto/m, cesta/f; かご, カゴ
  bucket; Eimer/m; cubo/m; seau/m; secchio/m; バケツ
  trash can, bin, trash, garbage; Mülleimer/m, Papierkorb/m, Müll/m; papelera/f, basura/f, cubo de basura/m; poubelle/f; cestino/m, pattumiera/f, spazzatura/f, bidone/m; ゴミ箱, ごみ箱
  bag, shopping bag; Tasche/f, Tüte/f, Beutel/m; bolsa/f; sac/m, sachet/m; borsa/f, sacchetto/m, busta/f; かばん, バッグ, 袋, カバン, 鞄
  handbag, purse; Handtasche/f; bolso/m; sac à main/m; borsetta/f; ハンドバッグ
  backpack; Rucksack/m; mochila/f; sac à dos/m, cartable/m; zaino/m; リュック, リュックサック
  suitcase; Koffer/m; maleta/f; valise/f; valigia/f; スーツケース
  wallet; Geldbeutel/m, Portemonnaie/n, Brieftasche/f; cartera/f, billetera/f; portefeuille/m; portafoglio/m, portafogli/m; 財布
  key; Schlüssel/m; llave/f; clé/f, clef/f; chiave/f; 鍵, かぎ, カギ
  coin; Münze/f; moneda/f; pièce/f; moneta/f; 硬貨
  umbrella; Regenschirm/m, Schirm/m; paraguas/m; parapluie/m; ombrello/m; 傘, かさ
  glasses/p, reading glasses/p; Brille/f; gafas/fp, lentes/mp, anteojos/mp; lunettes/fp; occhiali/mp; 眼鏡, メガネ, めがね
  sunglasses/p; Sonnenbrille/f; gafas de sol/fp; lunettes de soleil/fp; occhiali da sole/mp; サングラス
  hat, cap; Hut/m, Mütze/f, Kappe/f; sombrero/m, gorra/f, gorro/m; chapeau/m, casquette/f, bonnet/m; cappello/m, berretto/m; 帽子
  jacket, coat; Jacke/f, Mantel/m; chaqueta/f, abrigo/m; veste/f, manteau/m; giacca/f, cappotto/m; ジャケット, 上着, コート
  shirt, t-shirt; Hemd/n, T-Shirt/n; camisa/f, camiseta/f; chemise/f, t-shirt/m; camicia/f, maglietta/f; シャツ, Tシャツ
  sweater, hoodie; Pullover/m, Pulli/m; jersey/m, suéter/m; pull/m; maglione/m, felpa/f; セーター
  trousers/p, pants/p, jeans/p; Hose/f; pantalón/m; pantalon/m; pantaloni/mp; ズボン
  dress, clothes/p; Kleid/n, Wäsche/f; vestido/m, ropa/f; robe/f, linge/m; vestito/m; 服, 洗濯物
  scarf; Schal/m; bufanda/f; écharpe/f; sciarpa/f; マフラー
  tie; Krawatte/f; corbata/f; cravate/f; cravatta/f; ネクタイ
  belt; Gürtel/m; cinturón/m; ceinture/f; cintura/f; ベルト
  glove; Handschuh/m; guante/m; gant/m; guanto/m; 手袋
  sock; Socke/f; calcetín/m; chaussette/f; calzino/m; 靴下
  shoe, sneaker, boot; Schuh/m, Stiefel/m; zapato/m, bota/f; chaussure/f, botte/f; scarpa/f, stivale/m; 靴, くつ
  slipper; Hausschuh/m; zapatilla/f; pantoufle/f, chausson/m; pantofola/f, ciabatta/f; スリッパ
  ring; Ring/m; anillo/m; bague/f; anello/m; 指輪
  necklace; Kette/f; collar/m; collier/m; collana/f; ネックレス
  mask; Maske/f; mascarilla/f; masque/m; mascherina/f; マスク
  hanger; Kleiderbügel/m; percha/f; cintre/m; gruccia/f; ハンガー
  toothbrush; Zahnbürste/f; cepillo de dientes/m; brosse à dents/f; spazzolino/m; 歯ブラシ
  toothpaste; Zahnpasta/f; pasta de dientes/f; dentifrice/m; dentifricio/m; 歯磨き粉
  soap; Seife/f; jabón/m; savon/m; sapone/m; 石鹸, せっけん
  shampoo; Shampoo/n; champú/m; shampoing/m; shampoo/m; シャンプー
  lotion, cream, hand sanitizer; Creme/f; crema/f; crème/f; crema/f; クリーム
  perfume; Parfüm/n; perfume/m; parfum/m; profumo/m; 香水
  deodorant, spray, spray bottle; Deo/n, Spray/n; desodorante/m; déodorant/m; deodorante/m; スプレー
  detergent, dish soap; Spülmittel/n, Waschmittel/n; detergente/m; lessive/f; detersivo/m; 洗剤
  brush, hairbrush; Bürste/f, Pinsel/m; cepillo/m; brosse/f, pinceau/m; spazzola/f, pennello/m; ブラシ
  comb; Kamm/m; peine/m; peigne/m; pettine/m; くし
  hair drier, hair dryer; Föhn/m; secador/m; sèche-cheveux/m; asciugacapelli/m, phon/m; ドライヤー
  razor; Rasierer/m; maquinilla/f; rasoir/m; rasoio/m; かみそり
  medicine, pill bottle, inhaler; Medikament/n, Tablette/f, Medizin/f; medicina/f, pastilla/f, medicamento/m; médicament/m, comprimé/m; medicina/f, pillola/f, farmaco/m; 薬, お薬
  thermometer; Thermometer/n; termómetro/m; thermomètre/m; termometro/m; 体温計
  cane, walking stick, crutch; Gehstock/m, Stock/m; bastón/m; canne/f; bastone/m; 杖
  wheelchair; Rollstuhl/m; silla de ruedas/f; fauteuil roulant/m; sedia a rotelle/f; 車椅子
  broom, mop; Besen/m; escoba/f, fregona/f; balai/m; scopa/f; ほうき, モップ
  vacuum cleaner, vacuum; Staubsauger/m; aspiradora/f; aspirateur/m; aspirapolvere/m; 掃除機
  iron; Bügeleisen/n; plancha/f; fer à repasser/m; ferro da stiro/m; アイロン
  ladder; Leiter/f; escalera/f; échelle/f; scala/f; はしご
  hammer; Hammer/m; martillo/m; marteau/m; martello/m; ハンマー, 金づち
  screwdriver; Schraubenzieher/m, Schraubendreher/m; destornillador/m; tournevis/m; cacciavite/m; ドライバー
  wrench, spanner; Schraubenschlüssel/m; llave inglesa/f; clé à molette/f; chiave inglese/f; レンチ, スパナ
  pliers/p; Zange/f; alicates/mp; pince/f; pinza/f; ペンチ
  drill; Bohrmaschine/f, Akkuschrauber/m; taladro/m; perceuse/f; trapano/m; ドリル
  screw, bolt; Schraube/f; tornillo/m; vis/f; vite/f; ねじ, ネジ
  tool, tape measure; Werkzeug/n; herramienta/f; outil/m; attrezzo/m; 工具, 道具
  lighter; Feuerzeug/n; mechero/m, encendedor/m; briquet/m; accendino/m; ライター
  ashtray; Aschenbecher/m; cenicero/m; cendrier/m; posacenere/m; 灰皿
  toy, toy robot, robot; Spielzeug/n, Roboter/m; juguete/m, robot/m; jouet/m, robot/m; giocattolo/m, robot/m; おもちゃ, ロボット
  teddy bear, stuffed animal, teddy; Teddy/m, Teddybär/m, Kuscheltier/n; osito/m, peluche/m, oso/m; nounours/m, peluche/f, ours/m; orsacchiotto/m, peluche/m; ぬいぐるみ, テディベア
  doll; Puppe/f; muñeca/f; poupée/f; bambola/f; 人形
  ball, tennis ball; Ball/m; pelota/f, balón/m; balle/f, ballon/m; palla/f, pallone/m; ボール
  cube, block; Würfel/m, Klotz/m; bloque/m, dado/m; cube/m; cubo/m; ブロック, 積み木
  guitar; Gitarre/f; guitarra/f; guitare/f; chitarra/f; ギター
  piano; Klavier/n; piano/m; piano/m; pianoforte/m; ピアノ
  tennis racket, racket; Schläger/m; raqueta/f; raquette/f; racchetta/f; ラケット
  dumbbell; Hantel/f; mancuerna/f; haltère/m; manubrio/m; ダンベル
  helmet; Helm/m; casco/m; casque de vélo/m; casco/m; ヘルメット
  skateboard; Skateboard/n; monopatín/m; skateboard/m; skateboard/m; スケートボード
  bicycle, bike; Fahrrad/n; bicicleta/f, bici/f; vélo/m; bicicletta/f, bici/f; 自転車
  car, toy car; Auto/n; coche/m; voiture/f; macchina/f, auto/f; 車
  cart, trolley; Wagen/m; carrito/m; chariot/m; carrello/m; カート, 台車
  cat; Katze/f; gato/m; chat/m; gatto/m; 猫, ねこ
  dog; Hund/m; perro/m; chien/m; cane/m; 犬
  bird; Vogel/m; pájaro/m; oiseau/m; uccello/m; 鳥
  person; Person/f, Mensch/m; persona/f; personne/f; persona/f; 人
  man, guy; Mann/m, Herr/m; hombre/m, señor/m; homme/m, monsieur/m; uomo/m, signore/m; 男性
  woman, lady; Frau/f, Dame/f; mujer/f, señora/f; femme/f, dame/f; donna/f, signora/f; 女性
  child, kid, boy, girl; Kind/n, Junge/m, Mädchen/n; niño/m, niña/f, chico/m, chica/f; enfant/m, garçon/m, fille/f; bambino/m, ragazzo/m, ragazza/f; 子供
