<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="props" tilewidth="64" tileheight="128" tilecount="16" columns="8" objectalignment="bottom">
 <image source="props.png" width="512" height="256"/>
 <tile id="0">
  <objectgroup draworder="index" id="2">
   <object id="1" x="16" y="108" width="32" height="20"/>
  </objectgroup>
  <animation>
   <frame tileid="0" duration="110"/>
   <frame tileid="1" duration="110"/>
   <frame tileid="2" duration="110"/>
   <frame tileid="3" duration="110"/>
   <frame tileid="4" duration="110"/>
   <frame tileid="5" duration="110"/>
   <frame tileid="6" duration="110"/>
   <frame tileid="7" duration="110"/>
  </animation>
 </tile>
 <tile id="8">
  <objectgroup draworder="index" id="2">
   <object id="1" x="9" y="104" width="46" height="24"/>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index" id="2">
   <object id="1" x="9" y="104" width="46" height="24"/>
  </objectgroup>
 </tile>
 <tile id="10">
  <objectgroup draworder="index" id="2">
   <object id="1" x="20" y="104" width="24" height="24"/>
  </objectgroup>
 </tile>
 <tile id="11">
  <objectgroup draworder="index" id="2">
   <object id="1" x="12" y="104" width="40" height="24"/>
  </objectgroup>
 </tile>
 <tile id="12">
  <objectgroup draworder="index" id="2">
   <object id="1" x="10" y="104" width="44" height="24"/>
  </objectgroup>
 </tile>
 <tile id="13">
  <objectgroup draworder="index" id="2">
   <object id="1" x="9" y="104" width="46" height="24"/>
  </objectgroup>
 </tile>
 <tile id="14">
  <objectgroup draworder="index" id="2">
   <object id="1" x="12" y="104" width="40" height="24"/>
  </objectgroup>
 </tile>
 <tile id="15">
  <objectgroup draworder="index" id="2">
   <object id="1" x="16" y="104" width="32" height="24"/>
  </objectgroup>
 </tile>
</tileset>
