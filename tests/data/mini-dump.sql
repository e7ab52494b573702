/*M!999999\- enable the sandbox mode */ 
-- MariaDB dump 10.19  Distrib 10.11.19-MariaDB, for debian-linux-gnu (x86_64)
--
-- Host: localhost    Database: wordnet
-- ------------------------------------------------------
-- Server version	10.11.19-MariaDB-0+deb12u1

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;

--
-- Table structure for table `iplog`
--

DROP TABLE IF EXISTS `iplog`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `iplog` (
  `ID` int(11) NOT NULL,
  `note` text DEFAULT NULL,
  `raw` blob DEFAULT NULL,
  PRIMARY KEY (`ID`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `iplog`
--

LOCK TABLES `iplog` WRITE;
/*!40000 ALTER TABLE `iplog` DISABLE KEYS */;
INSERT INTO `iplog` VALUES
(1,'it\'s; INSERT INTO `synset` VALUES (5,0);\n-- /* \"','x\\');
/*!40000 ALTER TABLE `iplog` ENABLE KEYS */;
UNLOCK TABLES;

--
-- Table structure for table `lexicalrelation`
--

DROP TABLE IF EXISTS `lexicalrelation`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `lexicalrelation` (
  `PARENT_ID` bigint(20) DEFAULT NULL,
  `CHILD_ID` bigint(20) DEFAULT NULL,
  `REL_ID` bigint(20) DEFAULT NULL,
  `valid` int(1) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `lexicalrelation`
--

LOCK TABLES `lexicalrelation` WRITE;
/*!40000 ALTER TABLE `lexicalrelation` DISABLE KEYS */;
INSERT INTO `lexicalrelation` VALUES
(9,2,19,1),
(6,1,19,NULL);
/*!40000 ALTER TABLE `lexicalrelation` ENABLE KEYS */;
UNLOCK TABLES;

--
-- Table structure for table `lexicalunit`
--

DROP TABLE IF EXISTS `lexicalunit`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `lexicalunit` (
  `ID` bigint(20) NOT NULL,
  `lemma` varchar(255) NOT NULL,
  `domain` int(11) DEFAULT NULL,
  `pos` int(11) DEFAULT NULL,
  `tagcount` int(11) DEFAULT NULL,
  `source` enum('a,b','c') DEFAULT 'a,b',
  `comment` text DEFAULT NULL COMMENT 'notes (free), markers',
  `variant` int(11) DEFAULT NULL,
  PRIMARY KEY (`ID`),
  KEY `by_lemma` (`lemma`,`pos`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `lexicalunit`
--

LOCK TABLES `lexicalunit` WRITE;
/*!40000 ALTER TABLE `lexicalunit` DISABLE KEYS */;
INSERT INTO `lexicalunit` VALUES
(1,'zamek',12,2,7,'a,b','brak danych',1),
(2,'zamek',3,2,0,'a,b','NP. ##K: og. ##D: zapięcie z ząbków; \'suwak\' \\ ekler.\n[##P: Zamek się zaciął.] [##W: Zapnij zamek [szybko].] {##L: https://example.org/zamek} <##DD> ##A1: {radość} + s [Lubię zamki.]',2),
(3,'zamek błyskawiczny',3,2,0,'a,b','##K:  ##D: . [##P: ] {##L: }',1),
(4,'kurtka',3,2,0,'a,b',NULL,1),
(5,'budowla',12,2,NULL,'a,b','',1),
(6,'król',15,2,0,'a,b',NULL,1),
(7,'castle',12,6,0,'a,b',NULL,1),
(8,'wytwór sztuczny',1,2,0,'a,b',NULL,1),
(9,'zapiąć',33,1,0,'a,b',NULL,1),
(10,'szybko',42,3,0,'a,b',NULL,1),
(11,'biały',42,4,0,'a,b',NULL,1),
(12,'sierota',15,2,0,'a,b',NULL,1),
(13,'zamek',8,2,0,'a,b',NULL,10);
/*!40000 ALTER TABLE `lexicalunit` ENABLE KEYS */;
UNLOCK TABLES;

--
-- Table structure for table `relationtype`
--

DROP TABLE IF EXISTS `relationtype`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `relationtype` (
  `ID` bigint(20) NOT NULL,
  `PARENT_ID` bigint(20) DEFAULT NULL,
  `REVERSE_ID` bigint(20) DEFAULT NULL,
  `name` varchar(255) DEFAULT NULL,
  `shortcut` varchar(255) DEFAULT NULL,
  `order` int(11) DEFAULT NULL,
  PRIMARY KEY (`ID`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `relationtype`
--

LOCK TABLES `relationtype` WRITE;
/*!40000 ALTER TABLE `relationtype` DISABLE KEYS */;
INSERT INTO `relationtype` VALUES
(10,NULL,11,'hiponimia','hipo',-1),
(11,NULL,10,'hiperonimia','hiper',0),
(14,NULL,NULL,'meronimia','',0),
(19,NULL,NULL,'fuzzynimia','fuzz',0),
(20,14,NULL,'część','mero:cz',0),
(208,NULL,NULL,'Syn_plWN-PWN','syn_pa',0);
/*!40000 ALTER TABLE `relationtype` ENABLE KEYS */;
UNLOCK TABLES;

--
-- Table structure for table `synset`
--

DROP TABLE IF EXISTS `synset`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `synset` (
  `ID` bigint(20) NOT NULL,
  `definition` text DEFAULT NULL,
  `isabstract` int(1) DEFAULT NULL,
  `comment` text DEFAULT NULL,
  PRIMARY KEY (`ID`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `synset`
--

LOCK TABLES `synset` WRITE;
/*!40000 ALTER TABLE `synset` DISABLE KEYS */;
INSERT INTO `synset` VALUES
(101,'',0,NULL),
(102,'brak danych',0,NULL),
(103,NULL,NULL,NULL),
(104,'',0,NULL),
(105,'',0,NULL),
(106,'a fortified home  ',0,NULL),
(107,'',1,NULL),
(108,'',0,NULL),
(109,'',0,NULL),
(110,'',0,NULL),
(111,'',0,NULL),
(112,'',0,NULL);
/*!40000 ALTER TABLE `synset` ENABLE KEYS */;
UNLOCK TABLES;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER log_synset AFTER DELETE ON synset FOR EACH ROW BEGIN SET @n = 1; INSERT INTO synsetrelation VALUES (1, 2, 3, 1); END 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;

--
-- Table structure for table `synsetrelation`
--

DROP TABLE IF EXISTS `synsetrelation`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `synsetrelation` (
  `REL_ID` bigint(20) DEFAULT NULL,
  `CHILD_ID` bigint(20) DEFAULT NULL,
  `PARENT_ID` bigint(20) DEFAULT NULL,
  `valid` bit(1) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `synsetrelation`
--

LOCK TABLES `synsetrelation` WRITE;
/*!40000 ALTER TABLE `synsetrelation` DISABLE KEYS */;
INSERT INTO `synsetrelation` VALUES
(10,104,101,''),
(11,101,104,''),
(10,107,104,''),
(20,103,102,''),
(208,106,101,''),
(20,103,101,'\0'),
(10,888,101,'');
/*!40000 ALTER TABLE `synsetrelation` ENABLE KEYS */;
UNLOCK TABLES;

--
-- Table structure for table `unitandsynset`
--

DROP TABLE IF EXISTS `unitandsynset`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `unitandsynset` (
  `LEX_ID` bigint(20) NOT NULL,
  `SYN_ID` bigint(20) NOT NULL,
  `unitindex` int(11) DEFAULT NULL,
  PRIMARY KEY (`SYN_ID`,`LEX_ID`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

--
-- Dumping data for table `unitandsynset`
--

LOCK TABLES `unitandsynset` WRITE;
/*!40000 ALTER TABLE `unitandsynset` DISABLE KEYS */;
INSERT INTO `unitandsynset` VALUES
(1,101,0),
(2,102,1),
(3,102,0),
(4,103,0),
(999,103,1),
(5,104,0),
(6,105,0),
(7,106,0),
(8,107,0),
(9,108,0),
(10,109,0),
(11,110,0),
(13,112,0);
/*!40000 ALTER TABLE `unitandsynset` ENABLE KEYS */;
UNLOCK TABLES;

--
-- Dumping routines for database 'wordnet'
--
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
/*!50003 DROP PROCEDURE IF EXISTS `touch` */;
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
DELIMITER ;;
CREATE DEFINER=`root`@`localhost` PROCEDURE `touch`()
BEGIN SET @n = 1; INSERT INTO synset VALUES (500, '', 0, ''); END
;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

-- Dump completed on 2027-01-01 22:43:09
