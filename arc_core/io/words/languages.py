"""The words of other languages, without accents, under the English word that the rules know.

Mostly German, Spanish, Portuguese, French and Chinese; the commonest also in Italian, Dutch, Polish, Turkish,
Russian and Japanese.
"""

TRANSLATIONS = {
    "from": "von quelle quell origen origem origine fuente bron desde 源 来源 发件 发送",
    "to": "nach ziel destino destinazione cible naar doel para hacia vers 目的 目标 收件",
    "sender": """absender auftraggeber zahler zahlungspflichtiger einzahler emetteur expediteur payeur donneur
        remitente emisor ordenante pagador girador remetente emissor emitente mittente ordinante afzender
        opdrachtgever nadawca nadawcy gonderen отправитель отправителя плательщик плательщика 付款 付方 汇款
        转出 出账 发起 送金 依頼人""",
    "receiver": """empfanger empfaenger zahlungsempfanger begunstigter beguenstigter destinataire beneficiaire
        recepteur destinatario receptor beneficiario favorecido recebedor cobrador ontvanger begunstigde
        odbiorca odbiorcy alici получатель получателя 收款 收方 转入 入账 接收 受益 受取""",
    "debit": """soll belastung cargo debito debite debiteur deudor deudora devedor debitada debitado addebito
        借方 支出""",
    "credit": """haben gutschrift abono credito credite crediteur creancier acreedor credor creditada
        creditado 贷方 收入""",
    "caller": "anrufer anrufend appelant llamante chamador originador chiamante 主叫",
    "called": "angerufener angerufen appele llamado chamado chiamato 被叫",
    "counterparty": "gegen gegenpartei contraparte contrapartida contrepartie controparte tegen 对方 对手",
    "buyer": "kaufer comprador acheteur 买家 买方 采购方",
    "seller": "verkaufer vendedor vendeur 卖家 卖方",
    "account": """konto konten cuenta cta conta compte conto rekening rachunek hesap счет 账号 账户 帐号 帐户
        口座""",
    "customer": "kunde kunden cliente klant klient musteri клиент 客户 会员",
    "user": "nutzer benutzer usuario utilisateur utente gebruiker пользователь 用户",
    "holder": "inhaber titular titulaire 持卡人",
    "insured": "versicherter asegurado segurado assure 被保险人",
    "employee": "mitarbeiter empleado funcionario employe 员工",
    "card": "karte karten tarjeta cartao carte carta kaart карта 卡号 银行卡",
    "merchant": """handler haendler comercio comerciante estabelecimento commercant marchand esercente 商户
        商家""",
    "shop": "laden tienda loja magasin boutique 店铺 门店",
    "supplier": """lieferant lieferanten kreditor proveedor fornecedor fournisseur fornitore leverancier
        供应商""",
    "company": "firma unternehmen empresa entreprise societe 公司",
    "product": "produkt artikel producto articulo produto produit 商品 产品",
    "device": "gerat gerate dispositivo aparelho appareil 设备",
    "terminal": "终端",
    "host": "rechner equipo servidor serveur hote 主机",
    "email": "correo courriel 邮箱",
    "phone": "telefon rufnummer handy telefono movil celular telefone telemovel portable телефон 电话 手机",
    "address": "adresse anschrift direccion domicilio endereco morada indirizzo adres адрес 地址",
    "street": "strasse calle rua rue",
    "bank": "banco banque banca blz bankleitzahl банк 银行 开户行 行号",
    "branch": """filiale geschaftsstelle zweigstelle succursale sucursal suc oficina agencia filial agence
        guichet 网点 支行""",
    "number": "nummer numero nro номер 编号 号码 号",
    "id": "kennung identificador identifiant",
    "name": """nombre nome nom naam nazwa vorname nachname apellido apellidos sobrenome prenom имя 名称 姓名
        户名 名""",
    "code": "codigo cod schlussel код 代码 编码",
    "transaction": """transaktion buchung vorgang transaccion operacion movimiento transacao operacao
        operation lancamento операция 交易 流水""",
    "document": "beleg dokument documento comprobante comprovante folio piece 凭证 单据",
    "invoice": "rechnung factura fatura facture 发票",
    "order": "bestellung bestell pedido commande 订单",
    "file": "datei archivo fichero arquivo fichier 文件",
    "amount": """betrag umsatz summe somme importe monto montante quantia montant importo bedrag kwota tutar
        сумма 金额 金額""",
    "value": "wert valor vlr valeur",
    "price": "preis precio preco prix 价格",
    "balance": "saldo kontostand solde остаток 余额",
    "fee": "gebuhr comision tarifa taxa frais 手续费",
    "count": "anzahl menge cantidad quantidade qtd quantite nb 数量 次数 笔数",
    "weight": "gewicht peso poids",
    "duration": "dauer duracion duracao duree 时长",
    "income": "einkommen ingresos renda revenu",
    "currency": "wahrung waehrung moneda divisa moeda devise monnaie waluta валюта 币种 货币",
    "date": "datum buchungstag wertstellung fecha dt tarih дата 日期 日付",
    "time": "zeit uhrzeit zeitpunkt zeitstempel hora horario heure horodatage ora tijd время 时间",
    "type": "typ art tipo тип 类型",
    "category": "kategorie categoria categorie 类别",
    "status": "estado situacao statut etat статус 状态",
    "channel": "kanal canal 渠道",
    "port": "puerto porta 端口",
    "country": "land pais pays paese страна 国家",
    "city": "stadt ort ciudad cidade ville город 城市",
    "postcode": "plz postleitzahl cp cep 邮编",
    "purpose": "verwendungszweck concepto descripcion descricao historico libelle motif 摘要 备注 用途",
    "nationality": "staatsangehorigkeit nationalitat nacionalidad nacionalidade nationalite 国籍",
    "sex": "geschlecht sexo genero sexe sesso geslacht пол 性别",
    "age": "edad idade leeftijd возраст 年龄",
    "birth": "geburt geburts geburtstag nacimiento nascimento naissance nascita geboorte 出生 生日",
    "religion": "konfession religiao 宗教",
    "fraud": """betrug betrugs fraude fraudulento fraudulenta frauduleux frauduleuse frode estafa golpe
        oszustwo мошенничество 欺诈 诈骗 不正""",
    "suspicious": """verdacht verdachts verdachtig verdaechtig auffallig sospecha sospechoso sospechosa
        suspeita suspeito suspecte soupcon sospetto sospetta подозрительная 可疑""",
    "laundering": "geldwasche blanqueo lavado lavagem blanchiment riciclaggio witwassen 洗钱",
    "anomaly": "anomalie anomalia anomalo anomala 异常",
    "alert": "alerta alerte warnung 预警",
    "chargeback": "ruckbuchung contracargo 拒付",
    "label": "etiqueta rotulo etiquette 标签",
    "is": "ist es est 是否",
    "": "de del da do du des der di la le el of per por d l 方 人",
}
ALONE = {"de": "from", "an": "to"}  # as the whole name
