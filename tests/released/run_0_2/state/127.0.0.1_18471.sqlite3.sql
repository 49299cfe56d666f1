PRAGMA application_id = 1230456901;
PRAGMA user_version = 6;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE announcements (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    announced REAL NOT NULL,
    outcome TEXT,
    latest INTEGER NOT NULL DEFAULT 1,
    inspect_after REAL NOT NULL DEFAULT 0
);
INSERT INTO "announcements" VALUES(1,'http://127.0.0.1:18471/p0',1799179989.0959444,'changed',1,0.0);
INSERT INTO "announcements" VALUES(2,'http://127.0.0.1:18471/p1',1799179990.2174466,NULL,1,0.0);
INSERT INTO "announcements" VALUES(3,'http://127.0.0.1:18471/pot0',1799179994.7600493,'changed',1,0.0);
INSERT INTO "announcements" VALUES(4,'http://127.0.0.1:18471/pot1',1799179994.7600493,'changed',1,0.0);
INSERT INTO "announcements" VALUES(5,'http://127.0.0.1:18471/pot2',1799179994.7600493,'changed',1,0.0);
INSERT INTO "announcements" VALUES(6,'http://127.0.0.1:18471/pot3',1799179994.7600493,'changed',1,0.0);
INSERT INTO "announcements" VALUES(7,'http://127.0.0.1:18471/pot4',1799179994.7600493,'changed',1,0.0);
INSERT INTO "announcements" VALUES(8,'http://127.0.0.1:18471/pot5',1799179994.7600493,'changed',1,0.0);
INSERT INTO "announcements" VALUES(9,'http://127.0.0.1:18471/p8',1799180004.2971952,'changed',1,0.0);
CREATE TABLE cause_pages (
    cause TEXT NOT NULL,
    page INTEGER NOT NULL,
    state TEXT NOT NULL,
    run INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (state, cause, page)
) WITHOUT ROWID;
INSERT INTO "cause_pages" VALUES('2763a835',3,'discarded',4,1799179996.808);
INSERT INTO "cause_pages" VALUES('2763a835',4,'discarded',4,1799179996.808);
INSERT INTO "cause_pages" VALUES('2763a835',5,'discarded',4,1799179996.808);
INSERT INTO "cause_pages" VALUES('2763a835',6,'discarded',4,1799179996.808);
INSERT INTO "cause_pages" VALUES('2763a835',7,'discarded',4,1799179996.808);
INSERT INTO "cause_pages" VALUES('2763a835',8,'discarded',4,1799179996.808);
INSERT INTO "cause_pages" VALUES('7dd695f4',3,'discarded',5,1799180000.639);
INSERT INTO "cause_pages" VALUES('7dd695f4',4,'discarded',5,1799180000.639);
INSERT INTO "cause_pages" VALUES('7dd695f4',5,'discarded',5,1799180000.639);
INSERT INTO "cause_pages" VALUES('7dd695f4',6,'discarded',5,1799180000.639);
INSERT INTO "cause_pages" VALUES('7dd695f4',7,'discarded',5,1799180000.639);
INSERT INTO "cause_pages" VALUES('7dd695f4',8,'discarded',5,1799180000.639);
INSERT INTO "cause_pages" VALUES('0350a519',3,'held',9,1799180007.122);
INSERT INTO "cause_pages" VALUES('0350a519',4,'held',9,1799180007.122);
INSERT INTO "cause_pages" VALUES('0350a519',5,'held',9,1799180007.122);
INSERT INTO "cause_pages" VALUES('0350a519',6,'held',9,1799180007.122);
INSERT INTO "cause_pages" VALUES('0350a519',7,'held',9,1799180007.122);
INSERT INTO "cause_pages" VALUES('0350a519',8,'held',9,1799180007.122);
INSERT INTO "cause_pages" VALUES('07a58531',1,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',3,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',4,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',5,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',6,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',7,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',8,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',10,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',11,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',12,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',13,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',14,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',15,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',16,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',17,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',18,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',19,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',20,'ignored',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('0350a519',2,'sent',9,1799180007.122);
INSERT INTO "cause_pages" VALUES('07a58531',2,'sent',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('07a58531',9,'sent',6,1799180002.479);
INSERT INTO "cause_pages" VALUES('2b4aec2f',2,'sent',8,1799180005.558);
INSERT INTO "cause_pages" VALUES('4a96a156',9,'sent',7,1799180004.072);
INSERT INTO "cause_pages" VALUES('a282129b',15,'sent',3,1799179993.46);
INSERT INTO "cause_pages" VALUES('a282129b',16,'sent',3,1799179993.46);
INSERT INTO "cause_pages" VALUES('a282129b',17,'sent',3,1799179993.46);
INSERT INTO "cause_pages" VALUES('a282129b',18,'sent',3,1799179993.46);
INSERT INTO "cause_pages" VALUES('a282129b',19,'sent',3,1799179993.46);
INSERT INTO "cause_pages" VALUES('a282129b',20,'sent',3,1799179993.46);
INSERT INTO "cause_pages" VALUES('befc5d69',1,'sent',2,1799179988.708);
CREATE TABLE causes (
    id TEXT PRIMARY KEY,
    headline TEXT NOT NULL,
    place TEXT NOT NULL,
    url TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    excuse TEXT,
    evidence TEXT NOT NULL,
    is_broad INTEGER NOT NULL,
    first_seen REAL NOT NULL,
    seen REAL NOT NULL,
    answer TEXT,
    answered REAL
) WITHOUT ROWID;
INSERT INTO "causes" VALUES('0350a519','"Every order is wrapped by hand." was added in the text','article div.text p','http://127.0.0.1:18471/p1','','Every order is wrapped by hand.',NULL,'',0,1799180007.122,1799180007.122,NULL,NULL);
INSERT INTO "causes" VALUES('07a58531','the template changed a box beside the text','main div.promo','http://127.0.0.1:18471/p0','Spring fair [link /sale]','We have moved [link /sale]','the site''s furniture changed','20 pages changed alike',0,1799180002.479,1799180002.479,NULL,NULL);
INSERT INTO "causes" VALUES('2763a835','"Write to us for a catalogue." was added in the text','article div.text p','http://127.0.0.1:18471/p2','','Write to us for a catalogue.',NULL,'',0,1799179996.808,1799179996.808,'discarded',1799179998.1352844);
INSERT INTO "causes" VALUES('2b4aec2f','"More on post 1." was added in the text','article div.text p','http://127.0.0.1:18471/p1','','More on post 1.',NULL,'',0,1799180005.558,1799180005.558,NULL,NULL);
INSERT INTO "causes" VALUES('4a96a156','"More on post 8." was added in the text','article div.text p','http://127.0.0.1:18471/p8','','More on post 8.',NULL,'',0,1799180004.072,1799180004.072,NULL,NULL);
INSERT INTO "causes" VALUES('7dd695f4','"We close in August." was added in the text','article div.text p','http://127.0.0.1:18471/p2','','We close in August.',NULL,'',0,1799180000.639,1799180000.639,NULL,NULL);
INSERT INTO "causes" VALUES('a282129b','the price changed','main article p.price','http://127.0.0.1:18471/pot0','£20.00','£22.00',NULL,'',1,1799179993.46,1799179993.46,'approved',1799179994.531354);
INSERT INTO "causes" VALUES('befc5d69','"More on post 0." was added in the text','article div.text p','http://127.0.0.1:18471/p0','','More on post 0.',NULL,'',0,1799179988.708,1799179988.708,NULL,NULL);
CREATE TABLE deliveries (
    url TEXT PRIMARY KEY,
    at REAL NOT NULL,
    submission INTEGER NOT NULL,
    reason TEXT
, rest REAL NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/p0',1799179989.0959444,1,'changed: "More on post 0." was added in the text',9e999);
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/p1',1799179990.2174466,2,'it was submitted by hand',9e999);
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/p8',1799180004.2971952,4,'changed: "More on post 8." was added in the text',9e999);
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/pot0',1799179994.7600493,3,'changed: the price changed: "£20.00" became "£22.00"',9e999);
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/pot1',1799179994.7600493,3,'changed: the price changed: "£23.00" became "£25.00"',9e999);
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/pot2',1799179994.7600493,3,'changed: the price changed: "£26.00" became "£28.00"',9e999);
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/pot3',1799179994.7600493,3,'changed: the price changed: "£29.00" became "£31.00"',9e999);
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/pot4',1799179994.7600493,3,'changed: the price changed: "£32.00" became "£34.00"',9e999);
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/pot5',1799179994.7600493,3,'changed: the price changed: "£35.00" became "£37.00"',9e999);
CREATE TABLE entries (
    reading INTEGER NOT NULL,
    page INTEGER NOT NULL,
    is_alternate INTEGER NOT NULL,
    PRIMARY KEY (reading, page)
) WITHOUT ROWID;
INSERT INTO "entries" VALUES(1,1,0);
INSERT INTO "entries" VALUES(1,2,0);
INSERT INTO "entries" VALUES(1,3,0);
INSERT INTO "entries" VALUES(1,4,0);
INSERT INTO "entries" VALUES(1,5,0);
INSERT INTO "entries" VALUES(1,6,0);
INSERT INTO "entries" VALUES(1,7,0);
INSERT INTO "entries" VALUES(1,8,0);
INSERT INTO "entries" VALUES(1,9,0);
INSERT INTO "entries" VALUES(1,10,0);
INSERT INTO "entries" VALUES(1,11,0);
INSERT INTO "entries" VALUES(1,12,0);
INSERT INTO "entries" VALUES(1,13,0);
INSERT INTO "entries" VALUES(1,14,0);
INSERT INTO "entries" VALUES(1,15,0);
INSERT INTO "entries" VALUES(1,16,0);
INSERT INTO "entries" VALUES(1,17,0);
INSERT INTO "entries" VALUES(1,18,0);
INSERT INTO "entries" VALUES(1,19,0);
INSERT INTO "entries" VALUES(1,20,0);
CREATE TABLE evidence (
    key INTEGER PRIMARY KEY,
    pages INTEGER NOT NULL,  -- Witnesses so far, where they add up.
    page INTEGER NOT NULL,  -- The first of them.
    runs INTEGER NOT NULL,  -- In which it had all the witnesses that it needed.
    at REAL NOT NULL
);
INSERT INTO "evidence" VALUES(-7506059063311574632,0,11,1,1799180002.479);
INSERT INTO "evidence" VALUES(-6800841982780618782,0,7,1,1799180002.479);
INSERT INTO "evidence" VALUES(-5869352665206339294,0,2,1,1799180002.479);
INSERT INTO "evidence" VALUES(-5664385040469175012,0,9,1,1799180002.479);
INSERT INTO "evidence" VALUES(-5531652335788917277,6,3,0,1799180000.639);
INSERT INTO "evidence" VALUES(-4998227574837436669,7,2,0,1799180007.122);
INSERT INTO "evidence" VALUES(-4401311017157647614,0,5,1,1799180002.479);
INSERT INTO "evidence" VALUES(-4387357640239876650,0,4,1,1799180002.479);
INSERT INTO "evidence" VALUES(-4154873412511284585,0,14,1,1799180002.479);
INSERT INTO "evidence" VALUES(-4039236965708804612,0,1,1,1799180002.479);
INSERT INTO "evidence" VALUES(-3181799626259707626,0,10,1,1799180007.122);
INSERT INTO "evidence" VALUES(-1748694575539527009,20,1,1,1799180002.479);
INSERT INTO "evidence" VALUES(-1645686211789186251,0,6,1,1799180002.479);
INSERT INTO "evidence" VALUES(-1386159068319400968,0,13,1,1799180002.479);
INSERT INTO "evidence" VALUES(-874409171044438701,1,9,0,1799180004.072);
INSERT INTO "evidence" VALUES(443920989302707978,0,3,1,1799180002.479);
INSERT INTO "evidence" VALUES(527371006138973680,0,13,1,1799180007.122);
INSERT INTO "evidence" VALUES(654716772441112169,1,1,0,1799179988.708);
INSERT INTO "evidence" VALUES(759827118588942311,1,2,0,1799180005.558);
INSERT INTO "evidence" VALUES(1839369465134002911,0,8,1,1799180002.479);
INSERT INTO "evidence" VALUES(2803929819467079234,6,3,0,1799179996.808);
INSERT INTO "evidence" VALUES(2964773917239156524,0,11,1,1799180007.122);
INSERT INTO "evidence" VALUES(3145186200384125660,0,12,1,1799180007.122);
INSERT INTO "evidence" VALUES(3606718888714585964,20,1,1,1799180002.479);
INSERT INTO "evidence" VALUES(5651777330643844568,20,1,1,1799180002.479);
INSERT INTO "evidence" VALUES(7454791121536547407,0,14,1,1799180007.122);
INSERT INTO "evidence" VALUES(7535334264677320194,0,10,1,1799180002.479);
INSERT INTO "evidence" VALUES(8153198731111611290,0,12,1,1799180002.479);
CREATE TABLE extended_sitemaps (url TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE incident_pages (
    page INTEGER PRIMARY KEY,
    incident TEXT NOT NULL,
    fate TEXT NOT NULL,
    reason TEXT NOT NULL,
    likeness INTEGER,
    accepted INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "incident_pages" VALUES(10,'899d1e6c','held','it is marked noindex',NULL,0);
INSERT INTO "incident_pages" VALUES(11,'899d1e6c','held','it is marked noindex',NULL,0);
INSERT INTO "incident_pages" VALUES(12,'899d1e6c','held','it is marked noindex',NULL,0);
INSERT INTO "incident_pages" VALUES(13,'899d1e6c','held','it is marked noindex',NULL,0);
INSERT INTO "incident_pages" VALUES(14,'899d1e6c','held','it is marked noindex',NULL,0);
CREATE TABLE incidents (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    started REAL NOT NULL,
    pages INTEGER NOT NULL,
    most_pages INTEGER NOT NULL,
    examples TEXT NOT NULL,
    reason TEXT NOT NULL,
    ended REAL,
    ending TEXT
);
INSERT INTO "incidents" VALUES('899d1e6c','noindex',1799180007.122,5,5,'["http://127.0.0.1:18471/p9", "http://127.0.0.1:18471/p10", "http://127.0.0.1:18471/p11"]','it is marked noindex',NULL,NULL);
CREATE TABLE inspections (at REAL NOT NULL);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "meta" VALUES('account','65066a69');
INSERT INTO "meta" VALUES('domain','127.0.0.1');
INSERT INTO "meta" VALUES('endpoint_not_before','1799180007.3890755');
INSERT INTO "meta" VALUES('listed_files','0 [1]');
INSERT INTO "meta" VALUES('listed_run','9');
INSERT INTO "meta" VALUES('logs_until','1799179991.0');
INSERT INTO "meta" VALUES('on_change_account','dbef5f07');
INSERT INTO "meta" VALUES('on_change_not_before','1799180007.3785074');
INSERT INTO "meta" VALUES('robots','');
INSERT INTO "meta" VALUES('url','http://127.0.0.1:18471/');
CREATE TABLE outbox (
    url TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    queued REAL NOT NULL,
    held INTEGER NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    failing_since REAL,
    error TEXT
, error_code TEXT, earlier TEXT) WITHOUT ROWID;
INSERT INTO "outbox" VALUES('http://127.0.0.1:18471/p1','changed: "Every order is wrapped by hand." was added in the text',1799180005.558,0,1799180007.3890755,2,1799180005.8409827,'the endpoint answered 503','receiver_declined',NULL);
INSERT INTO "outbox" VALUES('http://127.0.0.1:18471/p2','changed: "Every order is wrapped by hand." was added in the text',1799180007.122,1,0.0,0,NULL,NULL,NULL,NULL);
INSERT INTO "outbox" VALUES('http://127.0.0.1:18471/p3','changed: "Every order is wrapped by hand." was added in the text',1799180007.122,1,0.0,0,NULL,NULL,NULL,NULL);
INSERT INTO "outbox" VALUES('http://127.0.0.1:18471/p4','changed: "Every order is wrapped by hand." was added in the text',1799180007.122,1,0.0,0,NULL,NULL,NULL,NULL);
INSERT INTO "outbox" VALUES('http://127.0.0.1:18471/p5','changed: "Every order is wrapped by hand." was added in the text',1799180007.122,1,0.0,0,NULL,NULL,NULL,NULL);
INSERT INTO "outbox" VALUES('http://127.0.0.1:18471/p6','changed: "Every order is wrapped by hand." was added in the text',1799180007.122,1,0.0,0,NULL,NULL,NULL,NULL);
INSERT INTO "outbox" VALUES('http://127.0.0.1:18471/p7','changed: "Every order is wrapped by hand." was added in the text',1799180007.122,1,0.0,0,NULL,NULL,NULL,NULL);
CREATE TABLE outbox_copies (
    receiver TEXT NOT NULL,
    url TEXT NOT NULL,
    reason TEXT NOT NULL,
    queued REAL NOT NULL,
    changed REAL NOT NULL,
    revision TEXT, -- Where a build's plan gave it, and `pages` does not have it.
    not_before REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    failing_since REAL,
    error TEXT,
    error_code TEXT,
    PRIMARY KEY (receiver, url)
) WITHOUT ROWID;
INSERT INTO "outbox_copies" VALUES('on_change','http://127.0.0.1:18471/p1','changed: "Every order is wrapped by hand." was added in the text',1799180005.7000086,1799180007.2960167,NULL,1799180007.3785074,2,1799180005.8315217,'the `on_change` address answered 503','receiver_declined');
INSERT INTO "outbox_copies" VALUES('on_change','http://127.0.0.1:18471/p8','changed: "More on post 8." was added in the text',1799180004.194002,1799180004.194002,NULL,1799180007.3785074,3,1799180004.2908807,'the `on_change` address answered 503','receiver_declined');
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'new',
    announce INTEGER NOT NULL,
    start INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    checked INTEGER NOT NULL DEFAULT 0,
    fetched INTEGER NOT NULL DEFAULT 0,
    outcome TEXT,
    reason TEXT,
    since REAL,
    ignored TEXT,
    ignored_at REAL,
    fingerprint TEXT,
    rules TEXT,
    quick BLOB,
    checksum INTEGER,
    etag TEXT,
    modified TEXT,
    target TEXT,
    lastmod TEXT,
    first_lastmod TEXT,
    redated INTEGER,
    changed INTEGER,
    changed_at REAL,
    date INTEGER,
    dated INTEGER,
    first_seen REAL NOT NULL
, code TEXT, revision TEXT, checked_at REAL NOT NULL DEFAULT 0, suspect INTEGER NOT NULL DEFAULT 0, liveliness REAL NOT NULL DEFAULT 0);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:18471/p0','live',0,0,9,9,9,'unchanged','it reads the same',1799180004.072,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'ba963182728caf1881bd3afcb933f897c24a1bd5b75bcc3bbaa14a4328f6aa00','f855f0536904',X'9FCDB53323B656A6825C80323045B0A0',2807792022,NULL,NULL,NULL,NULL,NULL,NULL,2,1799179988.708,NULL,NULL,1799179984.082,'reads_the_same','b03d3434a052ae9d-2',1799180007.122,0,1.0);
INSERT INTO "pages" VALUES(2,'http://127.0.0.1:18471/p1','live',0,0,9,9,9,'changed','"Every order is wrapped by hand." was added in the text',1799180005.558,NULL,1799180007.122,'eb367da2383ad20d1ebbdc2d52d6d961a42c5d39a5efba707de483ecb9c1e6cc','f855f0536904',X'E0AE1D01D48E98C60478D392DF59EAD4',2259811476,NULL,NULL,NULL,NULL,NULL,NULL,9,1799180007.122,NULL,NULL,1799179984.082,'edited','eb367da2383ad20d-9',1799180007.122,0,1.99999979886836709575e+00);
INSERT INTO "pages" VALUES(3,'http://127.0.0.1:18471/p2','live',0,0,9,9,9,'changed','"Every order is wrapped by hand." was added in the text',1799180007.122,NULL,1799180007.122,'e956c0201ea2c7db8e4ad6163e528c4b3ef1558325c25fc750a15a074ccee10e','f855f0536904',X'69C08220F0BE59819F4096914779533E',648166711,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'edited','9ffb2d5986130401',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(4,'http://127.0.0.1:18471/p3','live',0,0,9,9,9,'changed','"Every order is wrapped by hand." was added in the text',1799180007.122,NULL,1799180007.122,'fe05d2ccdd0e74eff818cd5a2bfd36fa143bc6ccf7585983faddaecf28588350','f855f0536904',X'0385B206B890B164CF44743FCB538E68',1454223780,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'edited','eb17cef3ff15b32d',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(5,'http://127.0.0.1:18471/p4','live',0,0,9,9,9,'changed','"Every order is wrapped by hand." was added in the text',1799180007.122,NULL,1799180007.122,'68331a42d8846f7867d675c92d43e651734207f49d33fd67fe12c889c73b895c','f855f0536904',X'D103207CD7FAA3CFE3A66C7452D98A34',3515125406,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'edited','073513bede3970f9',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(6,'http://127.0.0.1:18471/p5','live',0,0,9,9,9,'changed','"Every order is wrapped by hand." was added in the text',1799180007.122,NULL,1799180007.122,'1b6abeb244c3fb2f7d34de992f7735e27f81aa606c16201783cb8121648eb255','f855f0536904',X'7F9F49586ADFF886540D00D1B1390034',2134001305,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'edited','649f5bdad737085f',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(7,'http://127.0.0.1:18471/p6','live',0,0,9,9,9,'changed','"Every order is wrapped by hand." was added in the text',1799180007.122,NULL,1799180007.122,'cb3e49d4f8ad530d4bdf056e650839453888e51f329f86e3d0ed74a86907e8c9','f855f0536904',X'C6136738C349C3C28AB9F6634FC29EA4',321802456,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'edited','a818b10eaa6bdc86',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(8,'http://127.0.0.1:18471/p7','live',0,0,9,9,9,'changed','"Every order is wrapped by hand." was added in the text',1799180007.122,NULL,1799180007.122,'9e94795ff84841c77a7e3ac1d2e408601b940ca0bdc1788f9ea59a7e23e6056a','f855f0536904',X'659E81C5C42E5AB646C9DEA013B14CB2',2933669133,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'edited','0f59aa1c150db874',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(9,'http://127.0.0.1:18471/p8','live',0,0,9,9,9,'unchanged','it reads the same',1799180005.558,NULL,1799180004.072,'6ce47f085aee01c90491591eaa11292649a043c5f4cf4c0edd02d7707bdf5ca7','f855f0536904',X'76B4CE5EC3DAAAC554FC8664911D5047',363737315,NULL,NULL,NULL,NULL,NULL,NULL,7,1799180004.072,NULL,NULL,1799179984.082,'reads_the_same','6ce47f085aee01c9-7',1799180007.122,0,1.0);
INSERT INTO "pages" VALUES(10,'http://127.0.0.1:18471/p9','live',0,0,9,9,8,'unknown','it is marked noindex, which may be an accident',1799180007.122,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'4c3317e2c3e8330489786f568ac5804c83b97eee86786e242faee1664d67a1ef','f855f0536904',NULL,3377859072,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'incident','e5de9d6ec7128fe1',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(11,'http://127.0.0.1:18471/p10','live',0,0,9,9,8,'unknown','it is marked noindex, which may be an accident',1799180007.122,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'913cae0e8e9ba5b7733b1077409d6eeac48c81f8f7841f016539d97f2361b2dd','f855f0536904',NULL,3375259148,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'incident','7828d723216f1611',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(12,'http://127.0.0.1:18471/p11','live',0,0,9,9,8,'unknown','it is marked noindex, which may be an accident',1799180007.122,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'8d1431c94e189ca7cfde2e36e7ca2372f7a45bafd5b1494c9bfb21def1895cdb','f855f0536904',NULL,1734447549,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'incident','530ddaf6e0bf4660',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(13,'http://127.0.0.1:18471/p12','live',0,0,9,9,8,'unknown','it is marked noindex, which may be an accident',1799180007.122,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'be6879f5a8a0cf5ea09a57b54ce248cadf6940c43178ac43cce181985a1d5e8d','f855f0536904',NULL,2832343536,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'incident','1324a96901b0b6ff',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(14,'http://127.0.0.1:18471/p13','live',0,0,9,9,8,'unknown','it is marked noindex, which may be an accident',1799180007.122,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'ec7ed3d1a7c5837ab2ab9fa5b80bfbdad4979bea3b3d7f49237a24990b2a4cf0','f855f0536904',NULL,2732168052,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799179984.082,'incident','30b57b9add5822fb',1799180007.122,0,0.0);
INSERT INTO "pages" VALUES(15,'http://127.0.0.1:18471/pot0','live',0,0,9,9,9,'unchanged','it reads the same',1799180004.072,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'1fd4cca365df6452e875e32a07b9bf2998fc5f926294bc51e522258371b1383b','f855f0536904',X'C0400815820025608470F91C029F5C05',634927145,NULL,NULL,NULL,NULL,NULL,NULL,3,1799179993.46,NULL,NULL,1799179984.082,'reads_the_same','10e9fb22c11da4f1-3',1799180007.122,0,1.0);
INSERT INTO "pages" VALUES(16,'http://127.0.0.1:18471/pot1','live',0,0,9,9,9,'unchanged','it reads the same',1799180004.072,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'5c6a1b4bcf8404049e798fd1203aea1dc9a15f93546ab9af4557f1ee61e591f1','f855f0536904',X'D43887EB55E2BF0E738295AE70B9E670',3526501394,NULL,NULL,NULL,NULL,NULL,NULL,3,1799179993.46,NULL,NULL,1799179984.082,'reads_the_same','8c1c356ee86088d0-3',1799180007.122,0,1.0);
INSERT INTO "pages" VALUES(17,'http://127.0.0.1:18471/pot2','live',0,0,9,9,9,'unchanged','it reads the same',1799180004.072,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'a2b9785eefc11467d7990e10971cf91cee28e1ffd8077cff9ee6cc6e8e21a9d4','f855f0536904',X'877BE6C8DD619EE57AEBAAA5D5F4EC93',3402956105,NULL,NULL,NULL,NULL,NULL,NULL,3,1799179993.46,NULL,NULL,1799179984.082,'reads_the_same','84486808720c3ce0-3',1799180007.122,0,1.0);
INSERT INTO "pages" VALUES(18,'http://127.0.0.1:18471/pot3','live',0,0,9,9,9,'unchanged','it reads the same',1799180004.072,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'a4538668dbec8e5de6dff7a4480d53ee5edb9a0a83d2eb0bed90cc92ef9a69fd','f855f0536904',X'034CACBFF721332F4A2D0FF695A52D67',1504649430,NULL,NULL,NULL,NULL,NULL,NULL,3,1799179993.46,NULL,NULL,1799179984.082,'reads_the_same','0ad52ab15b3286c4-3',1799180007.122,0,1.0);
INSERT INTO "pages" VALUES(19,'http://127.0.0.1:18471/pot4','live',0,0,9,9,9,'unchanged','it reads the same',1799180004.072,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'fe38f918a2348b9024d7104d0a5792c901a6b2985608dce1552a0aacf18a6b45','f855f0536904',X'B6D4A09A5329CEF573146686786CE553',2439498773,NULL,NULL,NULL,NULL,NULL,NULL,3,1799179993.46,NULL,NULL,1799179984.082,'reads_the_same','2b26f40e80ba1664-3',1799180007.122,0,1.0);
INSERT INTO "pages" VALUES(20,'http://127.0.0.1:18471/pot5','live',0,0,9,9,9,'unchanged','it reads the same',1799180004.072,'[{"place": "main div.promo", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]", "ignored": "the site''s furniture changed"}]',1799180002.479,'b528e14efc0f10ce08021e40ccca6c038c860e94200c09ef0a15a48b4809b81e','f855f0536904',X'6D73D5BDBE6D673D08337D49F82CE88B',3039724687,NULL,NULL,NULL,NULL,NULL,NULL,3,1799179993.46,NULL,NULL,1799179984.082,'reads_the_same','f0cbee7f9d93a098-3',1799180007.122,0,1.0);
CREATE TABLE readings (
    id INTEGER PRIMARY KEY,
    start INTEGER NOT NULL,
    url TEXT NOT NULL,
    failed INTEGER NOT NULL DEFAULT 0,
    digest BLOB,
    etag TEXT,
    modified TEXT,
    fetched_at REAL NOT NULL DEFAULT 0,
    contents TEXT,
    UNIQUE (start, url)
);
INSERT INTO "readings" VALUES(1,0,'http://127.0.0.1:18471/sitemap.xml',0,X'3120687474703A2F2F3132372E302E302E313A31383437312F204E6F6E6520DA8B10BE27E474A1F9D9C9607DC0BE4E6722FD7DBCF287EE712BE7E3F9FEBEE1',NULL,NULL,1799180007.122,'["http://127.0.0.1:18471/sitemap.xml", false, true, [], 20, 20, {}, []]');
CREATE TABLE receipts (url TEXT PRIMARY KEY, at REAL NOT NULL, plan REAL NOT NULL, deploy TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE receivers (name TEXT PRIMARY KEY, seen REAL NOT NULL) WITHOUT ROWID;
INSERT INTO "receivers" VALUES('on_change',1799180007.1208372);
CREATE TABLE robots_versions (id INTEGER PRIMARY KEY, run INTEGER, at REAL NOT NULL, text TEXT NOT NULL);
INSERT INTO "robots_versions" VALUES(1,1,1799179984.082,'');
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started REAL NOT NULL,
    finished REAL,
    exit_code INTEGER,
    summary TEXT
, deploy TEXT, named INTEGER NOT NULL DEFAULT 0, sweep REAL);
INSERT INTO "runs" VALUES(1,1799179984.082,1799179984.2962103,0,'{"site": "http://127.0.0.1:18471/", "run": 1, "dry_run": false, "seconds": 0.21, "complete": true, "counts": {"baseline": 20, "added": 0, "changed": 0, "removed": 0, "unchanged": 0, "template": 0, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 0, "postponed": 0}, "bytes_changed": 0, "changed": 0, "causes": [], "incidents": [], "site_wide": [], "sent": 0, "posted": 0, "resubmitted": [], "waiting": 0, "next_try": null, "held": 0, "warnings": [], "problems": [], "codes": {}, "stopped": false, "left": null, "exit_code": 0, "pages": 20}',NULL,0,NULL);
INSERT INTO "runs" VALUES(2,1799179988.708,1799179989.0995007,0,'{"site": "http://127.0.0.1:18471/", "run": 2, "dry_run": false, "seconds": 0.39, "complete": true, "counts": {"baseline": 0, "added": 0, "changed": 1, "removed": 0, "unchanged": 19, "template": 0, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 0, "postponed": 0}, "bytes_changed": 1, "changed": 1, "causes": [{"id": "befc5d69", "state": "sent", "headline": "\"More on post 0.\" was added in the text", "pages": 1}], "incidents": [], "site_wide": [], "sent": 1, "posted": 1, "resubmitted": [], "waiting": 0, "next_try": null, "held": 0, "warnings": [], "problems": [], "codes": {}, "stopped": false, "left": null, "exit_code": 0, "pages": 20}',NULL,0,NULL);
INSERT INTO "runs" VALUES(3,1799179993.46,1799179993.9079416,3,'{"site": "http://127.0.0.1:18471/", "run": 3, "dry_run": false, "seconds": 0.45, "complete": true, "counts": {"baseline": 0, "added": 0, "changed": 6, "removed": 0, "unchanged": 14, "template": 0, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 0, "postponed": 0}, "bytes_changed": 6, "changed": 6, "causes": [{"id": "a282129b", "state": "held", "headline": "the price changed", "pages": 6}], "incidents": [], "site_wide": [], "sent": 0, "posted": 0, "resubmitted": [], "waiting": 0, "next_try": null, "held": 6, "warnings": [], "problems": [], "codes": {}, "stopped": false, "left": null, "exit_code": 3, "pages": 20}',NULL,0,NULL);
INSERT INTO "runs" VALUES(4,1799179996.808,1799179997.2864387,3,'{"site": "http://127.0.0.1:18471/", "run": 4, "dry_run": false, "seconds": 0.48, "complete": true, "counts": {"baseline": 0, "added": 0, "changed": 6, "removed": 0, "unchanged": 14, "template": 0, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 0, "postponed": 0}, "bytes_changed": 6, "changed": 6, "causes": [{"id": "2763a835", "state": "held", "headline": "\"Write to us for a catalogue.\" was added in the text", "pages": 6}], "incidents": [], "site_wide": [], "sent": 0, "posted": 0, "resubmitted": [], "waiting": 0, "next_try": null, "held": 6, "warnings": [], "problems": [], "codes": {}, "stopped": false, "left": null, "exit_code": 3, "pages": 20}',NULL,0,NULL);
INSERT INTO "runs" VALUES(5,1799180000.639,1799180000.8417425,3,'{"site": "http://127.0.0.1:18471/", "run": 5, "dry_run": false, "seconds": 0.2, "complete": true, "counts": {"baseline": 0, "added": 0, "changed": 6, "removed": 0, "unchanged": 14, "template": 0, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 0, "postponed": 0}, "bytes_changed": 6, "changed": 6, "causes": [{"id": "7dd695f4", "state": "held", "headline": "\"We close in August.\" was added in the text", "pages": 6}], "incidents": [], "site_wide": [], "sent": 0, "posted": 0, "resubmitted": [], "waiting": 0, "next_try": null, "held": 6, "warnings": [], "problems": [], "codes": {}, "stopped": false, "left": null, "exit_code": 3, "pages": 20}',NULL,0,NULL);
INSERT INTO "runs" VALUES(6,1799180002.479,1799180002.8241405,0,'{"site": "http://127.0.0.1:18471/", "run": 6, "dry_run": false, "seconds": 0.35, "complete": true, "counts": {"baseline": 0, "added": 0, "changed": 0, "removed": 0, "unchanged": 0, "template": 20, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 0, "postponed": 0}, "bytes_changed": 20, "changed": 0, "causes": [{"id": "07a58531", "state": "ignored", "headline": "the template changed a box beside the text", "pages": 20}], "incidents": [], "site_wide": [{"reason": "the site''s furniture changed", "code": "furniture", "pages": 20, "places": ["main div.promo"], "example": {"url": "http://127.0.0.1:18471/p0", "old": "Spring fair [link /sale]", "new": "We have moved [link /sale]"}}], "sent": 0, "posted": 0, "resubmitted": [], "waiting": 0, "next_try": null, "held": 0, "warnings": [], "problems": [], "codes": {}, "stopped": false, "left": null, "exit_code": 0, "pages": 20}',NULL,0,NULL);
INSERT INTO "runs" VALUES(7,1799180004.072,1799180004.2980804,0,'{"site": "http://127.0.0.1:18471/", "run": 7, "dry_run": false, "seconds": 0.23, "complete": true, "counts": {"baseline": 0, "added": 0, "changed": 1, "removed": 0, "unchanged": 19, "template": 0, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 0, "postponed": 0}, "bytes_changed": 1, "changed": 1, "causes": [{"id": "4a96a156", "state": "sent", "headline": "\"More on post 8.\" was added in the text", "pages": 1}], "incidents": [], "site_wide": [], "sent": 1, "posted": 0, "resubmitted": [], "waiting": 1, "next_try": null, "held": 0, "warnings": ["Delivery is deferred until 2027-01-05T20:13:24+00:00: the `on_change` address gave 503."], "problems": [], "codes": {"Delivery is deferred until 2027-01-05T20:13:24+00:00: the `on_change` address gave 503.": "delivery_deferred"}, "stopped": false, "left": null, "exit_code": 0, "pages": 20}',NULL,0,NULL);
INSERT INTO "runs" VALUES(8,1799180005.558,1799180005.8435373,0,'{"site": "http://127.0.0.1:18471/", "run": 8, "dry_run": false, "seconds": 0.29, "complete": true, "counts": {"baseline": 0, "added": 0, "changed": 1, "removed": 0, "unchanged": 19, "template": 0, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 0, "postponed": 0}, "bytes_changed": 1, "changed": 1, "causes": [{"id": "2b4aec2f", "state": "sent", "headline": "\"More on post 1.\" was added in the text", "pages": 1}], "incidents": [], "site_wide": [], "sent": 0, "posted": 0, "resubmitted": [], "waiting": 2, "next_try": null, "held": 0, "warnings": ["Delivery is deferred until 2027-01-05T20:13:25+00:00: the `on_change` address gave 503.", "Delivery is deferred until 2027-01-05T20:13:25+00:00: the endpoint gave 503."], "problems": [], "codes": {"Delivery is deferred until 2027-01-05T20:13:25+00:00: the `on_change` address gave 503.": "delivery_deferred", "Delivery is deferred until 2027-01-05T20:13:25+00:00: the endpoint gave 503.": "delivery_deferred"}, "stopped": false, "left": null, "exit_code": 0, "pages": 20}',NULL,0,NULL);
INSERT INTO "runs" VALUES(9,1799180007.122,1799180007.3899639,3,'{"site": "http://127.0.0.1:18471/", "run": 9, "dry_run": false, "seconds": 0.27, "complete": true, "counts": {"baseline": 0, "added": 0, "changed": 7, "removed": 0, "unchanged": 8, "template": 0, "volatile": 0, "delisted": 0, "skipped": 0, "unknown": 5, "postponed": 0}, "bytes_changed": 12, "changed": 7, "causes": [{"id": "0350a519", "state": "held", "headline": "\"Every order is wrapped by hand.\" was added in the text", "pages": 6}], "incidents": [{"id": "899d1e6c", "kind": "noindex", "pages": 5, "examples": ["http://127.0.0.1:18471/p9", "http://127.0.0.1:18471/p10", "http://127.0.0.1:18471/p11"], "state": "started", "ending": null, "message": "5 listed pages turned noindex: /p9 (it is marked noindex), /p10, /p11, \u2026."}], "site_wide": [], "sent": 0, "posted": 0, "resubmitted": [], "waiting": 2, "next_try": null, "held": 11, "warnings": ["Delivery is deferred until 2027-01-05T20:13:27+00:00: the `on_change` address gave 503.", "Delivery is deferred until 2027-01-05T20:13:27+00:00: the endpoint gave 503."], "problems": [], "codes": {"Delivery is deferred until 2027-01-05T20:13:27+00:00: the `on_change` address gave 503.": "delivery_deferred", "Delivery is deferred until 2027-01-05T20:13:27+00:00: the endpoint gave 503.": "delivery_deferred"}, "stopped": false, "left": null, "exit_code": 3, "pages": 20}',NULL,0,NULL);
CREATE TABLE signal_changes (
    id INTEGER PRIMARY KEY,
    page INTEGER NOT NULL,
    name TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    run INTEGER NOT NULL,
    at REAL NOT NULL
);
INSERT INTO "signal_changes" VALUES(1,10,'robots','','noindex',9,1799180007.122);
INSERT INTO "signal_changes" VALUES(2,11,'robots','','noindex',9,1799180007.122);
INSERT INTO "signal_changes" VALUES(3,12,'robots','','noindex',9,1799180007.122);
INSERT INTO "signal_changes" VALUES(4,13,'robots','','noindex',9,1799180007.122);
INSERT INTO "signal_changes" VALUES(5,14,'robots','','noindex',9,1799180007.122);
CREATE TABLE signals (page INTEGER PRIMARY KEY, signals TEXT NOT NULL);
INSERT INTO "signals" VALUES(1,'{"status": "200", "title": "Post 0", "read": "yes"}');
INSERT INTO "signals" VALUES(2,'{"status": "200", "title": "Post 1", "read": "yes"}');
INSERT INTO "signals" VALUES(3,'{"status": "200", "title": "Post 2", "read": "yes"}');
INSERT INTO "signals" VALUES(4,'{"status": "200", "title": "Post 3", "read": "yes"}');
INSERT INTO "signals" VALUES(5,'{"status": "200", "title": "Post 4", "read": "yes"}');
INSERT INTO "signals" VALUES(6,'{"status": "200", "title": "Post 5", "read": "yes"}');
INSERT INTO "signals" VALUES(7,'{"status": "200", "title": "Post 6", "read": "yes"}');
INSERT INTO "signals" VALUES(8,'{"status": "200", "title": "Post 7", "read": "yes"}');
INSERT INTO "signals" VALUES(9,'{"status": "200", "title": "Post 8", "read": "yes"}');
INSERT INTO "signals" VALUES(10,'{"status": "200", "title": "Post 9", "read": "yes", "robots": "noindex"}');
INSERT INTO "signals" VALUES(11,'{"status": "200", "title": "Post 10", "read": "yes", "robots": "noindex"}');
INSERT INTO "signals" VALUES(12,'{"status": "200", "title": "Post 11", "read": "yes", "robots": "noindex"}');
INSERT INTO "signals" VALUES(13,'{"status": "200", "title": "Post 12", "read": "yes", "robots": "noindex"}');
INSERT INTO "signals" VALUES(14,'{"status": "200", "title": "Post 13", "read": "yes", "robots": "noindex"}');
INSERT INTO "signals" VALUES(15,'{"status": "200", "title": "Pot 0", "read": "yes"}');
INSERT INTO "signals" VALUES(16,'{"status": "200", "title": "Pot 1", "read": "yes"}');
INSERT INTO "signals" VALUES(17,'{"status": "200", "title": "Pot 2", "read": "yes"}');
INSERT INTO "signals" VALUES(18,'{"status": "200", "title": "Pot 3", "read": "yes"}');
INSERT INTO "signals" VALUES(19,'{"status": "200", "title": "Pot 4", "read": "yes"}');
INSERT INTO "signals" VALUES(20,'{"status": "200", "title": "Pot 5", "read": "yes"}');
CREATE TABLE sitemaps (
    url TEXT PRIMARY KEY,
    trusted INTEGER NOT NULL,
    listed INTEGER NOT NULL
, lacks_alternates INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "sitemaps" VALUES('http://127.0.0.1:18471/sitemap.xml',1,9,0);
CREATE TABLE sources (page INTEGER PRIMARY KEY, source BLOB NOT NULL);
INSERT INTO "sources" VALUES(1,X'28B52FFD609401F50A00D6943A1D604BDA06E3A6DBC5162A1EA9C5444CB4A1BB1258A6672420814E0581AE320033003100984F076A56CC8554154C2D78B5065994A260E17C4E31135D9809B346C18203D76D13F2A951631A3D66527DEE2CD1C71A000C296972BDB41B32D7470E0DD7109BD22E9C613D07EF219659D735BEA1AECEC7EFFE4132CCA21FDE45416B9A8E4B90C124380427A71549F4A7D7512B7B324B159261B282028DDFE9A71D628D5E5D22B17EDDB022C7676C8F6B8A15D1676055C74F105FE20199549F52CC9355F744CF5D21039EB4958055CBAC6026C814766BEFBC080E6BB01EC42036D64D5AE4AD2D1FE96BBB357E2C2020428398D21B5372C8890C2876802672B00C1585DE0EDF28961C00CCBDC50418E4929A41B1E8C546BC1D8025D0B1197406B5906A61030E4BE142C082E10C43060C0F0D30CDFA33B1DC08D032901C201142FAB269CAB06801C0A2E518AED6124299C4D06AA1F9BEEFC0634690EC8201');
INSERT INTO "sources" VALUES(2,X'28B52FFD60C2010D0C002619451E504DDA06C386ABC516EA24D5938879A060A348BA7599AF5AC5483233C3133F003B003B008901E654C721E918542005327875A4DE34C852AE62308BF9D2034C94C400C3175D1A4492195C1C358A294671CD9A80579DDAE0C91B54ABD1BD2DFAD003600248DAE333EB1EB740F26871A512B94477931DAFCDE4D8BE59AA3B9BE858DDB7A6C7257A584A6E6FACD4EAB03CEE0D27AD71CDB23911603398E888774769C3F1D36E1EEC67D320D1935FD74F100F9CA852CAB0106A6CA2EB3B6CAE63F6A6C77BD4D970CD9E3ADBF1DE585FDFE37DAB2356C066B0152310A856A352CE115D7724D17D0103AE924B802EDD560C22E994C312DDC2B8F3D67293E374FBB37A8B3D52A0B8666DC7F4BE8A70EE4C9BF7CD52C21E2920101CC658F68132A4CA061430402A19ECC88AFAFF0E0D528CA9E1E4441B2120D2C3A60DA06B819912B81DE033205802AEA50A27000B449364C04000905464029D33C42640F048E8194404CC4CCC8117B81AE78DAC39C9834C18F552422B80EE92E768C387950C8001');
INSERT INTO "sources" VALUES(3,X'28B52FFD60F5017D0C00D61A491F404BE30683886295529ADBA24842D83B782C840CF695C7486F30BA8A22700144003C003F00071DBAE17D28604E6660B2D241036A401D7466ACDE3CC8AD6CE6A034E74D11D0C11C0A125F85795092EEA02569618E3904D8AC0AE8AC571F94F207B1D60AFF963634019C4B71FB76C9D03D6D1ED82E9B5742DEABCE035951C63481EDBE3A1FBA27A607A64D65ACE2225A6C2AE47DB32B46767FCA5FBB69E0BE68AB91DB2602BDA88DEFB50865396399ECDF53E32C39665D03154DF9D65FC8429F61B3E19D36EF93B56FB714FC91D616A8E86E3A5CD8E613D03BE89923C0FBA2BD7D51D1E40288B556C6A427DAF0492A3C02059C259B006DBACF1C94AC64924B854B81E9EFE52AC80BF76915977D72D08C1C8801BA85676506FEC8A12C3B0D4C5C4D20230128203042A394E90EB4380411038A0CF0D006D3B3A231B603901563EA709B646DBA8C8611BB094CEF0D27D7BF026C41B0080446401390B294A81639B19B26D4D10C63C2547F9AE0C575070A857339B61445042008C71D94C0123997125201742EF98C366258C90A18');
INSERT INTO "sources" VALUES(4,X'28B52FFD60E901750C001659451F504BDB0663F6BBD5DFBE66378B49CCC0D6C1D92D605D64A857955866669A133F003B003A000902E664C62D2B211450020AE199B17A13615B891C8479D01155C0C449102CBEEA12E1920D61935471D04103D7AC0B78D6AB11A63C4286B4BA274D1B9A00500898204C0E0A684F4C0FE3B83DD15B45159B8A51C674D16FD8448ED1DD6CBC6F76C5C767D6356EBFACBD866DFEF60A64F5F1D76E1A608230D10FEFB7BA38564EFBDE6B19184D6D318CA67C5B4CDB774BD69E368FEBF6D59924ECBBCFEE4D9BAF5B36AF74BC579DC735672C97FE521C2E6D2A63F502C89056E7A42F8ADC97547706449C251F8422BAC941B8AC74524B758DE2D2932497395EB74FABD7EC978366E5500AAEAD3B2B33EE570E65D9695C062F20101CE62CD301A83284CF030A0E70CF0EE626454BEC0E342AC684E1B6646D5A462308E8BCB6D163A1EB5B861D9AC4040D1804F42D269FE140803B45831920CAD73089D5002E0506099833440710C9F026601BC8A766E09E28699C650662294C7335137897FC00E4137201B42FF9461B3CAC64170C');
INSERT INTO "sources" VALUES(5,X'28B52FFD60E901850C00B619471F404BE3068308F116B734B7459184B07BA37CD64FE1CA34086E30BA8A22700140003C003D006F44C17BBA0C4C143A399006D2C92F4335EBC9A69499936ACED92624C2200A12E7847A32D17672415B98630E01F65B85FC6AD52791FEE4629DF06E696311C0098BCBD7D204F9DD94828F5FB0B333F29D5B23357E375DC82F986A5C127DC2F7F7960DFC811417B82CD6A3B2CCDA5059D494828C6CC19A90EE24A21F02F810DCC6B762067E278ABB5DB5BA839F5A8F05C49A0C5E7CDB7EFD0656A62CD2337C8C5579CAAEB509EC2BC4A19BF65308DBD15A8474279D3902AFDD05B9582763D09365F844139E2103BEF4998065CBCE9C4C1432A869C2A54074E794157C0AF98817177E72D00F3910036C0AFF7619F823C72E6D35509137112D20102CC594EEA838840F07141AE01E0EE686454B70071A1463EA709B646D2813895830632C185338432801C204329AC1818DA927B05206331B5C1FD7B6146780BD04F0710A48F0314065C0461EA01C9494DA10200949E6F21567070D5094FB45EEAE419F900AA073C967B49161250360');
INSERT INTO "sources" VALUES(6,X'28B52FFD60E7013D0C005699451F604BDA06E39BED567B938535623F353B4DB31B57C41E6920CD239D0A025D0140003B003A008D2860C6344E59E9A00135A00E7A1AAB170F620B1173109A73441110C2200A145F75789082ECA02569C21C7308AE5915D0B3571F94F00725D2EADE963634019C028B8257695119ABC767D63554E371EC69F1B845C1ABFB91D6266EDF6C2D8E91C5C535FB6A6CB7E4E2AFBF12875B9E89CAF1BEF36A01B58310FDF0AB8AE3E4B4EFBD9661AFACBD6762B8D04C55DC4277912DBE6111B9336D66F696C0EC4DF7CD30F7DD4FF6947AF0D72E1ACDB0792505D40E6AE604289156C6A42B8ADC1554770614F04436018AE8367390B292490CD52D894B6F0D7771BC6E9F566FD92B07CDC991181C5B77D634EE4F0E4D6C340E2F2C2020420359960EA638440F038A0F300F0763C3A223B8830C8A3175B81D591B9641984CEF8DE71978B4F891044719940BC0AA4240781284B7DF56B40444F99163130042C0B4CB99808C14B5947D312B01660428C8069E3583C0D201084B0D8F4D0C5D0BED7DFFC0634690EC8201');
INSERT INTO "sources" VALUES(7,X'28B52FFD60E6018D0C009699461F404BE3068388A22D6E696EA34A42D83B9F997CBDE6391AAD6E30BA8A22700141003C003B006F440173320393950E1A5003EAA03363F5E6416E653307A5396F8A80100651C0F055980725E90E5A9216E6984380CDBA80CE7AF541297F106BADF06F694313C0096B370DFC91D616D85F88032BCA9832E03E598BCB19CB04FB0D9B0DDDD3E6D12E9B5742DE17EDED8BEE89E981FB764B416E9B0A2ABA9B0AE81D84E8870CC8086AE37B6D226D2A6395F7AAF358448B4D95C0FB6657CC54D1946FA8683AB3EEBEFB0CD9FD292A9ADC4AA077D03347E02CB93470FF9E1AC80F88B556C6A427DAF0492A7C02059C259B006DBACF1C94AC64924B854B81E9EFE52AC80BF76915977D72D08C1C8801BA856765061E399465A78189AB012E202042C214631DA538240F038A0E10CF065BB3A222B6438C1563C270DB91E54D7B1813CBE5701320389B820CB7330C110863807B069A98540275103417283A038B120B8D5B44817201CECC6472BC66E8898005819D1210F01212B08444BFBA192E507B7982454CC802E85DF21A6D946125BB60');
INSERT INTO "sources" VALUES(8,X'28B52FFD60ED01850C0096D9461F304DE3068308F1F20BC147468CD93F99CC2577C5F24F940B56EA1F0C0C840141003C003C00EF44C17BA90913A60E1A5803EBA06B62CD799063D9CC4169CEDB26A0844914389C17E64149BA8316B58539E61060BF5540D7667D90CA1FA4AD17FE583AAD023801027D8640E0E3AF4E035FE35490DF7D55F986CA32A7733F16AFCA65BAA11817D87FE06CD82EFB3185CA2AC7147CFCD6AF878F5FB4B72FA0E3A0444704F810DCC637E30646B6E05CF894555D874539EFAE740D8433E64CC81474FC76A94B925FA83857E2657C7F6F392D57CD04F9C7B1E96E9B011D071DE604485B2F63D4936DF82417BE01055CF399806DCB87392861CA28970B9702D58F2359C1C790AF7871E127070F311003740CFF56131E3156B3336122AF432D20204286981D0FAC380410030A0FF0CF0693B3A229B6038E1563FA70A45E96E63D0911CB835C30CD5BF66C3272C456E0344099C19F0C6256A78E2051522A03EF0CF77C0F91D006E08C3204DC09805EBE32E54013A033008DFCDB930F2D40DBFECFF891DC27E405D0B9E435DAC0B0924D30');
INSERT INTO "sources" VALUES(9,X'28B52FFD609F010D0B00D6143B1E604BDA06E3A67BA3858A47FA3111136D2308E41D3245C30181F8A920D015320033003100984F086A56CC8554154C2D78B50669148380E17C4E31135D980BB347C18203D76D13F2A951631A3D66527DEE6CD1C81A000C8D7F5A13D7EBA89535FEA1AECEB76ED226146BF4EA1689FE9C6299755D2FED860A92611AFDF036085AD3845C820CA6C0113801AA1016BF97A6B6CED61C0A75BB270CE2E3DA5B5B468E1DF6603D5FDB0AC93059C1003E638B5C53AC8A0471A79FC6EF7EBA99549F52CC9355F744CF7D21114FDA0A62D5322B98093285DDDA3BEFC1E22969724DB1292DC33D99A588613D086FBF81032E20101CC82A3B5E72888C0C286E803172301229BADD1DD42B961BB0ECBD8504D81ED02670CB406306820E5013C62883C208908861337466501F29C4718E49183D8CA628D11D66F30DBE84CE305306568CB45F8C9A5B07E421343E9A56DE345D3704B2E64260C85AE8EE7B071E3E8264000C');
INSERT INTO "sources" VALUES(10,X'28B52FFD608201FD0A00A6553D1E404DDB0663E3D5F24B779AEBC836F1915E09EF144189D54A636A19869D0B350033003500C7C071F864A0DE3C5C2895394C73577A8009932860F81E968749AEC3E56861CE1C81352B023E35EAC3933F4CAA0F3BB2B4A107E002D98C8E297AF28A8F767B21C59ECE4AC3F685426D5FDA6C7C665DC37A1D7522F68683D60091C34447BC1305CC990C4BD0391C082929431F413C287A1652781D51E37DA71FCCFBA3B3C116428BCD43019143C49CC0DAF7CA644BDAFC92E40F63B5A9D8FAD96CB05E0198541FC69C27AAEC491EF6050C784A3601AA74117398A063FA0E9B6A3797ED13B4BC2FD4D5D7D64FD2065B9E52260985B1A2012920101C6BEC3C417248850C2864801472B00329EACB0ECD2F96C0817001CB800B13A04DAA108137038A1B74700680325C95C12E66A3DB3DFA0242C591DC5ACC528510900C700674802819402DCAA0AA19AE6C888D495E263D62F784164077C93FDAA861250360');
INSERT INTO "sources" VALUES(11,X'28B52FFD608201CD0A00F6943B1E504BDB06638BEDF24B97936A39C93CD8221AAEA814A0715144A2606676183200330033007975A466C5644997C154835F6B9085290816CEE81453518699386B18343880B86E7B90579D1AF3E831D56A744F127DEC01C0EB8E9CC4C62DCBACECFAC9A1E1F8DD57D7F8A815B9C38A0EDE633FACC825146B412698453FBC0B82D6541DA7A48389400884014768CB2AB50B8D9F247BB0C31AAC09458FD422FC666969FC5647099960260605963DFA75EDAD2D1F6CBBDDD5617AFCFA0CAC01A9562363CE955D7745D15D2103AEB499805DCB89C154D2318D3D59C66FA68A6FACD47C25F1B5C5BA5C33ED960EDF585F012920101CE41877407208850C2864801372300329CABB3B302BB6F000ABACD211CCD94426259F84E46C42926861068B082847005BF891044B89BDC9153E02462909242508DD8ACFE30C6D09487251A0C5E5C46746BC1936083081D78CB600CD468071233EAE64000C');
INSERT INTO "sources" VALUES(12,X'28B52FFD608501C50A0016553B1D604BDA06C316BBADB65D3CD28F89D869524C7B7BA7F377A6D758108496330032003200874F06EACDC3855295C32C77A5067828878184EFB13C44721D2E8C26CA954320AC590FF0A9511F9AFC61527DECC7A20D350017B6EF7EB275B3A9488CCFAC6BD81E416BBD8E3A0F5BFB5E992C51935796A85908018FC34337BC0F03CC990C439039441CC4099BC7F60985DA78DFE987CD6C1E63F50A9BAA573623630B247FF868370BF0383CCA092CD2E68DF7A753617DC4B0F064561A0198549F52CC115576248F1D01039E924B802ADDA31C22C814569BC997361B279A9226D815062D8161BC7EE8534AC4964113012920101CA628F34372C885061437400B39588214FD6587E7175370C09701DE8B92392234019C33F81D2066D02680F40C00190ECC70B34093012C137E88809A611C016706A96C8ABB3C0C8916593EC5A450B30ADBC68D2C02B9C53BE2A8BBD06E0F8831E1C124BB4B');
INSERT INTO "sources" VALUES(13,X'28B52FFD608401BD0A0016D53A1E6069DA06030D77AF97AAD7459A9A8936C2C67BB532F9620706BFFC30AC15330032003100984F086A56CC8554154C2D78B50479288744C2F99C6226BA301B668F82050510D76D0DF2A951631A3D66527DEEACD1C81A000CEA6BBB5DE31FEAEA7CFCEEA7EB2BB0AA6B8A957186F520BCD74BBB21735718C403C9300FBDF03E245AD3845C820C26E2204EA75571EDAD2D238DDFE9A7319659D7F5D1E22019262B18B06ED22A8E9815395EECC17A8E9F20BE5E47ADEC1A89F58C35FA99549F52CC9355F744CF1D210D4FDA8A61D5322B980932A591E8CFF10F85BA609DED71EB8655B1F8BD34F1195BE41A3F29202042A398DB0D42728885061434C00A32180229EABB3B385F18220E808C007F86501964D09AE1D01BE28004068419466620CE7007843D8076E5E99E2312B132142180BB10B683C332868DDC51063027DC1A646890100802A57789A3EC42B33D708C890E26995B02');
INSERT INTO "sources" VALUES(14,X'28B52FFD608601D50A00B6D43A1E6069DA06C36C963B6CBB7A5DA4A96D3259BA81C6723EFED224F1B345515632003200320057476A564C9674194C35F8B503691803717046A7988932CCE5ACC2A04181C375DB82BCEAD498478FA956A33BB2F4B10700037B58526EB9529A1CE3375375CD9E5A9153F6E8D7B5B7B67CDCD976BB7E52304804D3E885B781684DD571493A980774409801C735D36EE99CB2CCCA6E51AC274804133118D094556A0FF808B2C71D5674F01EFB51BB385658052B6A7CD4BAB83E02EB3A25A9562363CE935DF744D13D91862B6DC6B06B193198493A46B1521FBFFB4AE1374B09F6C3BAE0B73A6A4F1227B427660D2A2020426314631E447208860C286C8017723005290ACC0ED0BF1803360E9888C009017004EA67303960A40990B75B724843A030EE83112632A03A4044A52C90CA25C37B00F062B2323426C0A7D06382B0F602017250F3D1B2A96AF10F8098D12F40B71110B8911A57320706');
INSERT INTO "sources" VALUES(15,X'28B52FFD6090001D0800F6D0332490A5C901FFC7EFEE8756DB2FA59144FBDFBD6FE5929C5249D90801C36684E2AF97FFCA01290028002A0087A9879B5A200B574830D68F29E6D2047331BD383C3CEC7B20971F3DA6D1C5E4F4C756591E69138001FDCA7E0D5C9335DA5D1353BECF7B942DCBACCB96A57B4C2557452A9887733898CB087A57CC04690AAE249452464CC1540E0D5B60902FFCA017AEC7D42AD58E986A347333EC137D858C19D78378B3EBDA2601C9E9CF1DE6A1ED2148DFEF661CE642C6ECEA64BBF4D82A92B0ACEA089D7A2173C76140200004C845501200506B8C95815DC327EC281176B0BD29236999A0A99B9EF795127842065FAA3C356AE027D042CFFB7C0E0CE608921530');
INSERT INTO "sources" VALUES(16,X'28B52FFD608F00ED07001650312290376DFFC7FEFF80AC842C6673E5DB8AB55C29B7B4B6DC2F495D3D311F3C2BB93D072700270027009CDACA05F6900705A3DB41D67DBC7413E38BD4D403DF07B6D3A3D735DCBA49FDC166C91737050D6D81AE9DF35670B569DC40C4CD42083AD51841D7FA531F8265BAC7398E6EA782BEB1EE42AC523709DB0535A6708E5341A6CB5211CBDFE1F7416385AD19F3923CEEE3F057A367F68BDF2183DD30289BD49F4CDD54EC53B0ADDF9D91BA0F19D3CF15F6E3836DB0864EECD2E0CA1F329948200200100214004F6B8C95815DC323EC280F7630BD29236919A0A97BCF3B2BD9E26A07A4E48118D608E5A40C811F4C0B3DEFF3393098234856C0');
INSERT INTO "sources" VALUES(17,X'28B52FFD608A001D080026D0322670B5690EFC7F70F5FFD1E229C84A5CD95589ACA5DDF27C1922734E323F33FB5DFE6CAA2A9C012800270027005BF28A09D4500C0BC6FBE0A6BE5DA90FC348C9920A745CA04F0EB954B34F4DCA1D3C7BB8844D40066E1BEE280101FB8C71828FA7B40F5B1F51576F5C37BD03CA52132771529F12E47A53175A555203FA04355BB4B6294196CA4A1E9A83536246031D6C1672F41F6AFC62D770F5DDDA847D4421D7FA279A943BA5A496C41F03ED3B6646497DC8983F56F8B7077FA085A76DA5C08A1F32058138082800040814004A6B8C95815DC30FEC280576B0BA292369999DA97BCF1D1D1E1B9383890737258F9F64EB86940F26809E97F81C0DCC61252B60');
INSERT INTO "sources" VALUES(18,X'28B52FFD609300350800A651352580A5690E33C06644A60F7F0BB925AEEC7744D6D2B6C42E9C0A6B9844F8FEBFE2A8651951102B0029002A004855C1D482574B9085525030CEE71433D185F930BB28583071BD05F9D4A8318D1E33A93E77F668648D00060D996BFCD3DA38C37A10DE73ACD1AB6B47CC8A5CE32FD4D5F9F88CED40324CC4411CCC2704352BE60A8AD63421C7305941431F050070EB266D639DEDE2F7D2748E65D6758FA7A4C9F53A6A65C75F28D4D74B3B99549F52300BDE8F41F27B9751301364CC9355F744CFFD20094FDA0A61D526C894C3C180480818904710B31100536B8C95815DC333EC28177630BF29236919A2A9FB9EF7C56CBA3001118AF90402E87989CFD1C01C56B20206');
INSERT INTO "sources" VALUES(19,X'28B52FFD609200150800D610332280376D33C01932710BBB2D378384DEECBCEC263E2325C3962A18FB66C091E50C001029002800290098BA98AC7A400D685834D8CF6D2AB22BF5619A8189A9B86F02E5F4E853CD726A527F8ED9E34B1B800C9D5237AE3933142BF67347337CCF3933D6E51A23F72DC7C9AC1550969A388993CAA9A0F74D5D685505395BB4B6A91C4B65988767E438B8A4CD42496BEDE51EC8F2B95F8C7ED919DF53BCCB39FF42C9B5249AD41FC454CCE353A0CEDFDDC0540419C348AB6364CFB18116386DC342AB46904104E2A0084048500E1300526B8C95815DC32FEC281576B0BE29236999A1A9FB9EFB1F122890802FBCA3D2AC6B7DF013DE424FF17C0E0CE608921530');
INSERT INTO "sources" VALUES(20,X'28B52FFD608A000508001691332280376D33C01932710DB6E73C4A9AD98D97DDC467C4F068CE3102FE0D38B29C0100022900290029000A5317935513A8010D8A06FBB94D3D76A526A619989802F7BD504E8F3ED52CA726F5E798255FDA0064E7F7E09076DF758D5B6B2F97704A7B1C27B3B69CF381FC7E31FA5D284B4D9CC449E554D0FBA62EB401C899A2B54DE5582AC33C34E58B3014FA43DA2C845C927C995D5BCC9AB12EE7FC0B21B79C7F6DBAE61C9AD41FC454CCE353A0CEDFDDC0D40319C347ABE363CFB18116386DC342AB3E904104E230108090A05C0211004A6B8C95815DC30FEC280576B0BA292369999DA98B9EF79DBA5716B2315EB7F90402E87989CFD1C01C56B20206');
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER,
    at REAL NOT NULL,
    endpoint TEXT NOT NULL,
    urls INTEGER NOT NULL,
    status INTEGER,
    reply TEXT NOT NULL
);
INSERT INTO "submissions" VALUES(1,2,1799179989.0959444,'http://127.0.0.1:18472/indexnow',1,200,'');
INSERT INTO "submissions" VALUES(2,NULL,1799179990.2174466,'http://127.0.0.1:18472/indexnow',1,200,'');
INSERT INTO "submissions" VALUES(3,NULL,1799179994.7600493,'http://127.0.0.1:18472/indexnow',6,200,'');
INSERT INTO "submissions" VALUES(4,7,1799180004.2971952,'http://127.0.0.1:18472/indexnow',1,200,'');
INSERT INTO "submissions" VALUES(5,8,1799180005.840635,'http://127.0.0.1:18472/indexnow',1,503,'');
INSERT INTO "submissions" VALUES(6,9,1799180007.3887231,'http://127.0.0.1:18472/indexnow',1,503,'');
CREATE TABLE top_sitemaps (url TEXT PRIMARY KEY, run INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "top_sitemaps" VALUES('http://127.0.0.1:18471/sitemap.xml',9);
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    at REAL NOT NULL,
    url TEXT NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    old_fingerprint TEXT,
    new_fingerprint TEXT,
    edits TEXT
, code TEXT);
INSERT INTO "verdicts" VALUES(1,2,1799179988.708,'http://127.0.0.1:18471/p0','changed','"More on post 0." was added in the text','8bce2fde225c1db5c48ceb05b43e6536fa0ba3c6b63568c8b109cabc7a318b7f','b03d3434a052ae9d6a00bcf8ab7d9a4a927277506e79abef646cd7e07c84b19d','[{"place": "article div.text p", "old": "", "new": "More on post 0.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(2,3,1799179993.46,'http://127.0.0.1:18471/pot0','changed','the price changed: "£20.00" became "£22.00"','413e5578050ca1355805630468b4b8b429e1f4d676c618134c5119e47cba04b3','10e9fb22c11da4f1f3eef9bee4b0859320cd96762184782dfaefdc3dc3f9a485','[{"place": "main article p.price", "old": "£20.00", "new": "£22.00", "ignored": null}]','price_changed');
INSERT INTO "verdicts" VALUES(3,3,1799179993.46,'http://127.0.0.1:18471/pot1','changed','the price changed: "£23.00" became "£25.00"','add5d5f2553564d9f31cc11492e7c44d9f1d8c0f114365f5a8b6c60ef72df727','8c1c356ee86088d0c688e9f4dfe1e1cf1c8987fe2c48cfef86ac25257e84034d','[{"place": "main article p.price", "old": "£23.00", "new": "£25.00", "ignored": null}]','price_changed');
INSERT INTO "verdicts" VALUES(4,3,1799179993.46,'http://127.0.0.1:18471/pot2','changed','the price changed: "£26.00" became "£28.00"','fb0db417101ad86987fdec9168d391b1e617cae79db72395eccfd27c6cf59d5b','84486808720c3ce0181722c51e93de48e25fe035710edff26bde2dc8f7ba3a26','[{"place": "main article p.price", "old": "£26.00", "new": "£28.00", "ignored": null}]','price_changed');
INSERT INTO "verdicts" VALUES(5,3,1799179993.46,'http://127.0.0.1:18471/pot3','changed','the price changed: "£29.00" became "£31.00"','6d5b9fa487c9696d02c5e164146f580d4869a2d9e805ddd967f1c4028873642e','0ad52ab15b3286c49d7e89460a3394a029e51bd9b63438d9c7456a652e26e8d4','[{"place": "main article p.price", "old": "£29.00", "new": "£31.00", "ignored": null}]','price_changed');
INSERT INTO "verdicts" VALUES(6,3,1799179993.46,'http://127.0.0.1:18471/pot4','changed','the price changed: "£32.00" became "£34.00"','48494f3d964425c2929177f3ecc563cc3e1515d7a851805118109df01175ed9b','2b26f40e80ba16641d41ee75e3956f8e98ecc1b506801c104f55cfe9e374bf26','[{"place": "main article p.price", "old": "£32.00", "new": "£34.00", "ignored": null}]','price_changed');
INSERT INTO "verdicts" VALUES(7,3,1799179993.46,'http://127.0.0.1:18471/pot5','changed','the price changed: "£35.00" became "£37.00"','417a0eff9e33bd577784fccfc610a0f852615941154ea9351b03b8b137dc6b8d','f0cbee7f9d93a098a80df86ad9182a40faae38a88a7fb154e7f3d6945a001cd0','[{"place": "main article p.price", "old": "£35.00", "new": "£37.00", "ignored": null}]','price_changed');
INSERT INTO "verdicts" VALUES(8,4,1799179996.808,'http://127.0.0.1:18471/p2','changed','"Write to us for a catalogue." was added in the text','9ffb2d59861304012f747d4f2e840c74a94ab1dc14304e4967f9dd39f03d4df7','283f1feecbd63937b658aa25d6a64c510e3f56edc639c9ac2cff5f7fdad14e3b','[{"place": "article div.text p", "old": "", "new": "Write to us for a catalogue.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(9,4,1799179996.808,'http://127.0.0.1:18471/p3','changed','"Write to us for a catalogue." was added in the text','eb17cef3ff15b32d257c5d877b06f65bde3752dc338b3b810d9b55c511252cdd','9fc72899a368ca31b407df6659861b9a2e7be6d6919203ec66d66f0b47d6d117','[{"place": "article div.text p", "old": "", "new": "Write to us for a catalogue.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(10,4,1799179996.808,'http://127.0.0.1:18471/p4','changed','"Write to us for a catalogue." was added in the text','073513bede3970f950100346dd7b257bb7ef92abb3c02d31cb4dc9e73be1ebd8','11e02bab9046d5fe7da2a7accc6d60d8a9d22bbd99ea85e0462ffc066426223e','[{"place": "article div.text p", "old": "", "new": "Write to us for a catalogue.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(11,4,1799179996.808,'http://127.0.0.1:18471/p5','changed','"Write to us for a catalogue." was added in the text','649f5bdad737085fb811a6433343cd43416d7fc32b749715bc68a2970193f833','4e5b6fb53418b0d78664faeafd16e03cdc2bb6b05683c881527994075f2355a2','[{"place": "article div.text p", "old": "", "new": "Write to us for a catalogue.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(12,4,1799179996.808,'http://127.0.0.1:18471/p6','changed','"Write to us for a catalogue." was added in the text','a818b10eaa6bdc86eec2767b96eb0febe040bcc7977301a21ed0db18e6e49b20','997ca40a470191b1aa9808c9248694475dbfead1c0e9028c40e141921532e1af','[{"place": "article div.text p", "old": "", "new": "Write to us for a catalogue.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(13,4,1799179996.808,'http://127.0.0.1:18471/p7','changed','"Write to us for a catalogue." was added in the text','0f59aa1c150db8742624b6f0c0697a261454b7750c695f1a6891ae2f7c91dffe','c10f9d9d9d4c213ba8e21013de488cdccfa81e6e6a527924e9a87466446e2640','[{"place": "article div.text p", "old": "", "new": "Write to us for a catalogue.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(14,5,1799180000.639,'http://127.0.0.1:18471/p2','changed','"We close in August." was added in the text','283f1feecbd63937b658aa25d6a64c510e3f56edc639c9ac2cff5f7fdad14e3b','4a2542bc7d5738d98a03cb4278e1967529e5f91f50979e4b7ce0279cd7d473bb','[{"place": "article div.text p", "old": "", "new": "We close in August.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(15,5,1799180000.639,'http://127.0.0.1:18471/p3','changed','"We close in August." was added in the text','9fc72899a368ca31b407df6659861b9a2e7be6d6919203ec66d66f0b47d6d117','120c7d6f88b77ba0eca93ef6cad13f1ed787813295287743a73531907319bbfb','[{"place": "article div.text p", "old": "", "new": "We close in August.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(16,5,1799180000.639,'http://127.0.0.1:18471/p4','changed','"We close in August." was added in the text','11e02bab9046d5fe7da2a7accc6d60d8a9d22bbd99ea85e0462ffc066426223e','44abea572e158cbedd112a5f280885a54fe2974fe48870f38b47a3ead7707b58','[{"place": "article div.text p", "old": "", "new": "We close in August.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(17,5,1799180000.639,'http://127.0.0.1:18471/p5','changed','"We close in August." was added in the text','4e5b6fb53418b0d78664faeafd16e03cdc2bb6b05683c881527994075f2355a2','25c83a46f961ae52658b8231fa0f79a6f3965fb8af650a46a4f191220be2b025','[{"place": "article div.text p", "old": "", "new": "We close in August.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(18,5,1799180000.639,'http://127.0.0.1:18471/p6','changed','"We close in August." was added in the text','997ca40a470191b1aa9808c9248694475dbfead1c0e9028c40e141921532e1af','9a92196e2779707cefe0576cbbcade0bee8cef7facd6d9522fb8eb4c8ea8d698','[{"place": "article div.text p", "old": "", "new": "We close in August.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(19,5,1799180000.639,'http://127.0.0.1:18471/p7','changed','"We close in August." was added in the text','c10f9d9d9d4c213ba8e21013de488cdccfa81e6e6a527924e9a87466446e2640','816a3888c3e80dd8bdc739590f101bb5a5e82449662f6218a7fde13dfa7eab1c','[{"place": "article div.text p", "old": "", "new": "We close in August.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(20,7,1799180004.072,'http://127.0.0.1:18471/p8','changed','"More on post 8." was added in the text','34654732df0026b27a7508db6b1bef2edbf2f3a81e42c13da43772ae8bc97d95','6ce47f085aee01c90491591eaa11292649a043c5f4cf4c0edd02d7707bdf5ca7','[{"place": "article div.text p", "old": "", "new": "More on post 8.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(21,8,1799180005.558,'http://127.0.0.1:18471/p1','changed','"More on post 1." was added in the text','4e7f2f955a241bafd44cc5628f7f9049e7359a4860e1cb20d38fff1c94a79531','98a9f4854f431b0884dc77a15908069080d428e0d093bbaba1998b3836e50e0f','[{"place": "article div.text p", "old": "", "new": "More on post 1.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(22,9,1799180007.122,'http://127.0.0.1:18471/p1','changed','"Every order is wrapped by hand." was added in the text','98a9f4854f431b0884dc77a15908069080d428e0d093bbaba1998b3836e50e0f','eb367da2383ad20d1ebbdc2d52d6d961a42c5d39a5efba707de483ecb9c1e6cc','[{"place": "article div.text p", "old": "", "new": "Every order is wrapped by hand.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(23,9,1799180007.122,'http://127.0.0.1:18471/p2','changed','"Every order is wrapped by hand." was added in the text','e05ac50b586f758110117e8ec0a55d4ff4639a381c27b501f2287250a4d7f107','e956c0201ea2c7db8e4ad6163e528c4b3ef1558325c25fc750a15a074ccee10e','[{"place": "article div.text p", "old": "", "new": "Every order is wrapped by hand.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(24,9,1799180007.122,'http://127.0.0.1:18471/p3','changed','"Every order is wrapped by hand." was added in the text','6e75c084f3854df865d8a882abf110a605ffffcd087303dfdf6d1c3994655886','fe05d2ccdd0e74eff818cd5a2bfd36fa143bc6ccf7585983faddaecf28588350','[{"place": "article div.text p", "old": "", "new": "Every order is wrapped by hand.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(25,9,1799180007.122,'http://127.0.0.1:18471/p4','changed','"Every order is wrapped by hand." was added in the text','159b3c4bdcdd5a0f3c3989755fc37331cae3f2e5dce78056208b9b1987552140','68331a42d8846f7867d675c92d43e651734207f49d33fd67fe12c889c73b895c','[{"place": "article div.text p", "old": "", "new": "Every order is wrapped by hand.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(26,9,1799180007.122,'http://127.0.0.1:18471/p5','changed','"Every order is wrapped by hand." was added in the text','30c4e71f1748a7fda87aafd9b775a7698b49ef7da280130c59c9bd1ba4ae1ce6','1b6abeb244c3fb2f7d34de992f7735e27f81aa606c16201783cb8121648eb255','[{"place": "article div.text p", "old": "", "new": "Every order is wrapped by hand.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(27,9,1799180007.122,'http://127.0.0.1:18471/p6','changed','"Every order is wrapped by hand." was added in the text','f26cd3688c3b73ce0a61739393aab9d9e7b0b8df938b7968caa7f8071e80344a','cb3e49d4f8ad530d4bdf056e650839453888e51f329f86e3d0ed74a86907e8c9','[{"place": "article div.text p", "old": "", "new": "Every order is wrapped by hand.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(28,9,1799180007.122,'http://127.0.0.1:18471/p7','changed','"Every order is wrapped by hand." was added in the text','3fc346b4b6bd8e8bc2abc2f0942f97e33f5611d752e2dc2e5d2e9ba8531b8130','9e94795ff84841c77a7e3ac1d2e408601b940ca0bdc1788f9ea59a7e23e6056a','[{"place": "article div.text p", "old": "", "new": "Every order is wrapped by hand.", "ignored": null}]','edited');
INSERT INTO "verdicts" VALUES(29,9,1799180007.122,'http://127.0.0.1:18471/p9','unknown','it is marked noindex, which may be an accident','4c3317e2c3e8330489786f568ac5804c83b97eee86786e242faee1664d67a1ef',NULL,NULL,'incident');
INSERT INTO "verdicts" VALUES(30,9,1799180007.122,'http://127.0.0.1:18471/p10','unknown','it is marked noindex, which may be an accident','913cae0e8e9ba5b7733b1077409d6eeac48c81f8f7841f016539d97f2361b2dd',NULL,NULL,'incident');
INSERT INTO "verdicts" VALUES(31,9,1799180007.122,'http://127.0.0.1:18471/p11','unknown','it is marked noindex, which may be an accident','8d1431c94e189ca7cfde2e36e7ca2372f7a45bafd5b1494c9bfb21def1895cdb',NULL,NULL,'incident');
INSERT INTO "verdicts" VALUES(32,9,1799180007.122,'http://127.0.0.1:18471/p12','unknown','it is marked noindex, which may be an accident','be6879f5a8a0cf5ea09a57b54ce248cadf6940c43178ac43cce181985a1d5e8d',NULL,NULL,'incident');
INSERT INTO "verdicts" VALUES(33,9,1799180007.122,'http://127.0.0.1:18471/p13','unknown','it is marked noindex, which may be an accident','ec7ed3d1a7c5837ab2ab9fa5b80bfbdad4979bea3b3d7f49237a24990b2a4cf0',NULL,NULL,'incident');
CREATE TABLE visits (
    announcement INTEGER NOT NULL,
    engine TEXT NOT NULL,
    told REAL NOT NULL,
    delay REAL NOT NULL,
    PRIMARY KEY (announcement, engine)
) WITHOUT ROWID;
INSERT INTO "visits" VALUES(1,'Bingbot',1799179989.0959444,1.90405559539794921875e+00);
CREATE TABLE volatile (
    page INTEGER NOT NULL,
    place TEXT NOT NULL,
    extent TEXT NOT NULL,
    detail TEXT NOT NULL,
    moved INTEGER NOT NULL,
    PRIMARY KEY (page, place, extent, detail)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_url ON verdicts (url);
CREATE UNIQUE INDEX causes_of_page ON cause_pages (page, cause);
CREATE INDEX pages_of_incident ON incident_pages (fate, incident);
CREATE INDEX signal_changes_of_page ON signal_changes (page, name);
CREATE TRIGGER forget_page AFTER DELETE ON pages BEGIN
    DELETE FROM sources WHERE page = OLD.id;
    DELETE FROM cause_pages WHERE page = OLD.id;
    DELETE FROM incident_pages WHERE page = OLD.id;
    DELETE FROM signals WHERE page = OLD.id;
    DELETE FROM signal_changes WHERE page = OLD.id;
END;
CREATE INDEX entries_of_page ON entries (page);
CREATE TRIGGER forget_entries AFTER DELETE ON pages BEGIN
    UPDATE readings SET digest = NULL WHERE id IN (SELECT reading FROM entries WHERE page = OLD.id);
    DELETE FROM entries WHERE page = OLD.id;
END;
CREATE INDEX escaped_pages ON pages (url COLLATE NOCASE) WHERE instr(url, '%');
CREATE TRIGGER forget_extended AFTER DELETE ON sitemaps BEGIN
    DELETE FROM extended_sitemaps WHERE url = OLD.url;
END;
CREATE TRIGGER hold_waiting AFTER UPDATE OF held ON outbox WHEN NEW.held AND NOT OLD.held BEGIN
    UPDATE outbox SET earlier = OLD.reason WHERE url = NEW.url;
END;
CREATE TRIGGER restore_waiting AFTER DELETE ON outbox WHEN OLD.held AND OLD.earlier NOTNULL BEGIN
    INSERT INTO outbox (url, reason, queued, earlier) VALUES (OLD.url, OLD.earlier, OLD.queued, OLD.earlier);
END;
CREATE VIEW released_changes AS
SELECT name, url, reason, (julianday('now') - 2440587.5) * 86400 AS now FROM receivers CROSS JOIN outbox
WHERE NOT held AND substr(reason, 1, instr(reason, ':')) IN ('added:', 'changed:', 'removed:');
CREATE TRIGGER copy_queued AFTER INSERT ON outbox WHEN NEW.earlier IS NULL BEGIN
    INSERT INTO outbox_copies (receiver, url, reason, queued, changed)
    SELECT name, url, reason, now, now FROM released_changes WHERE url = NEW.url
    ON CONFLICT (receiver, url) DO UPDATE SET reason = excluded.reason, changed = excluded.changed, revision = NULL;
END;
CREATE TRIGGER copy_released AFTER UPDATE OF reason, held ON outbox BEGIN
    INSERT INTO outbox_copies (receiver, url, reason, queued, changed)
    SELECT name, url, reason, now, now FROM released_changes WHERE url = NEW.url
    ON CONFLICT (receiver, url) DO UPDATE SET reason = excluded.reason, changed = excluded.changed, revision = NULL;
END;
CREATE INDEX announcements_by_url ON announcements (url, announced);
CREATE INDEX superseded ON announcements (id) WHERE NOT latest;
CREATE TRIGGER supersede BEFORE INSERT ON announcements BEGIN
    UPDATE announcements SET latest = 0 WHERE url = NEW.url AND latest;
END;
CREATE INDEX visits_by_delay ON visits (engine, delay, told);
CREATE TRIGGER prune_visits AFTER DELETE ON announcements BEGIN
    DELETE FROM visits WHERE announcement = OLD.id;
END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',9);
INSERT INTO "sqlite_sequence" VALUES('submissions',6);
COMMIT;
