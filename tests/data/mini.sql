-- The wordnet of mini.xml, to be loaded into MariaDB. mini-dump.sql is what mariadb-dump then writes.
SET NAMES utf8mb4;
CREATE TABLE iplog (ID int PRIMARY KEY, note text, raw blob) DEFAULT CHARSET=utf8mb4;
INSERT INTO iplog VALUES (1, 'it''s; INSERT INTO `synset` VALUES (5,0);\n-- /* "', 'x\\');
CREATE TABLE lexicalunit (
  ID bigint PRIMARY KEY, lemma varchar(255) NOT NULL, domain int, pos int, tagcount int,
  source enum('a,b', 'c') DEFAULT 'a,b', comment text COMMENT 'notes (free), markers', variant int,
  KEY by_lemma (lemma, pos)
) DEFAULT CHARSET=utf8mb4;
INSERT INTO lexicalunit (ID, lemma, pos, tagcount, domain, variant, comment) VALUES
  (1, 'zamek', 2, 7, 12, 1, 'brak danych'),
  (2, 'zamek', 2, 0, 3, 2, 'NP. ##K: og. ##D: zapięcie z ząbków; ''suwak'' \\ ekler.\n[##P: Zamek się zaciął.] [##W: Zapnij zamek [szybko].] {##L: https://example.org/zamek} <##DD> ##A1: {radość} + s [Lubię zamki.]'),
  (3, 'zamek błyskawiczny', 2, 0, 3, 1, '##K:  ##D: . [##P: ] {##L: }'),
  (4, 'kurtka', 2, 0, 3, 1, NULL), (5, 'budowla', 2, NULL, 12, 1, ''), (6, 'król', 2, 0, 15, 1, NULL),
  (7, 'castle', 6, 0, 12, 1, NULL), (8, 'wytwór sztuczny', 2, 0, 1, 1, NULL), (9, 'zapiąć', 1, 0, 33, 1, NULL),
  (10, 'szybko', 3, 0, 42, 1, NULL), (11, 'biały', 4, 0, 42, 1, NULL), (12, 'sierota', 2, 0, 15, 1, NULL),
  (13, 'zamek', 2, 0, 8, 10, NULL);
CREATE TABLE synset (ID bigint PRIMARY KEY, definition text, isabstract int(1), comment text) DEFAULT CHARSET=utf8mb4;
INSERT INTO synset (ID, isabstract, definition) VALUES
  (101, 0, ''), (102, 0, 'brak danych'), (103, NULL, NULL), (104, 0, ''), (105, 0, ''), (106, 0, 'a fortified home  '),
  (107, 1, ''), (108, 0, ''), (109, 0, ''), (110, 0, ''), (111, 0, ''), (112, 0, '');
CREATE TABLE unitandsynset (LEX_ID bigint, SYN_ID bigint, unitindex int, PRIMARY KEY (SYN_ID, LEX_ID));
INSERT INTO unitandsynset VALUES
  (1, 101, 0), (2, 102, 1), (3, 102, 0), (4, 103, 0), (999, 103, 1), (5, 104, 0), (6, 105, 0), (7, 106, 0),
  (8, 107, 0), (9, 108, 0), (10, 109, 0), (11, 110, 0), (13, 112, 0);
CREATE TABLE relationtype (
  ID bigint PRIMARY KEY, PARENT_ID bigint, REVERSE_ID bigint, name varchar(255), shortcut varchar(255), `order` int
) DEFAULT CHARSET=utf8mb4;
INSERT INTO relationtype VALUES
  (10, NULL, 11, 'hiponimia', 'hipo', -1), (11, NULL, 10, 'hiperonimia', 'hiper', 0), (14, NULL, NULL, 'meronimia', '', 0),
  (19, NULL, NULL, 'fuzzynimia', 'fuzz', 0), (20, 14, NULL, 'część', 'mero:cz', 0), (208, NULL, NULL, 'Syn_plWN-PWN', 'syn_pa', 0);
CREATE TABLE lexicalrelation (PARENT_ID bigint, CHILD_ID bigint, REL_ID bigint, valid int(1));
INSERT INTO lexicalrelation VALUES (9, 2, 19, 1), (6, 1, 19, NULL);
CREATE TABLE synsetrelation (REL_ID bigint, CHILD_ID bigint, PARENT_ID bigint, valid bit(1));
INSERT INTO synsetrelation (PARENT_ID, CHILD_ID, REL_ID, valid) VALUES
  (101, 104, 10, 1), (104, 101, 11, 1), (104, 107, 10, 1), (102, 103, 20, 1), (101, 106, 208, 1), (101, 103, 20, 0),
  (101, 888, 10, 1);
DELIMITER ;;
CREATE TRIGGER log_synset AFTER DELETE ON synset FOR EACH ROW BEGIN SET @n = 1; INSERT INTO synsetrelation VALUES (1, 2, 3, 1); END;;
CREATE PROCEDURE touch() BEGIN SET @n = 1; INSERT INTO synset VALUES (500, '', 0, ''); END;;
DELIMITER ;
