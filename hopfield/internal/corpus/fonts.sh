#!/usr/bin/env bash
# usage: fonts.sh DIR
# Fills DIR with the typefaces that the built-in weights are trained on, from Debian 12's packages. It installs nothing.
set -euo pipefail
mkdir -p "$1"
out=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
apt-get download -qq fonts-{dejavu-core,dejavu-extra,liberation2,lmodern,stix,urw-base35,ebgaramond,oldstandard} \
  fonts-{goudybookletter,lindenhill,fanwood,cardo} \
  fonts-{gotico-antiqua,blankenburg,gnutypewriter,mathjax} \
  fonts-{joscelyn,dancingscript,dkg-handwriting,ecolier-court,kristi,breip,kaushanscript,sjfonts,rufscript,havana,bwht} \
  fonts-{hosny-amiri,lohit-deva,kouzan-mouhitsu,ipafont-mincho}
for package in *.deb; do dpkg -x "$package" files; done

take() {
  mkdir -p "$out/$1"
  for name in "${@:2}"; do find files -type f -name "$name.[ot]tf" -exec cp {} "$out/$1" \; ; done
}
take body Liberation{Serif,Sans,Mono}-Regular LiberationSerif-Italic DejaVu{Sans,Serif,SansMono}
take book DejaVu{Sans,SansMono,Serif}-Bold DejaVuSans{-Oblique,Condensed} DejaVuSerif{-Italic,Condensed} \
  Liberation{Mono,Sans,Serif}-Bold LiberationSans-Italic lmroman10-{regular,italic,bold} lmroman7-regular \
  lm{sans,mono,sansdemicond}10-regular STIX-{Regular,Italic} {C059,P052}-{Roman,Italic} NimbusMonoPS-Regular \
  EBGaramond12-{Regular,Italic} OldStandard-{Regular,Italic} 'GoudyBookletter*' 'LindenHill' 'Fanwood' 'Cardo104s'
take old Blankenburg_UNZ1A MathJax_Fraktur-{Regular,Bold} 'Fust*' Hamlet-Tertia18 Jessen-Mittel14 'Rusch-Gotico*' 'Spira-*' \
  GNUTypewriter OldStandard-{Regular,Bold} EBGaramond08-{Regular,Italic} 'GoudyBookletter*' LindenHill Fanwood
take hand Joscelyn-Regular DancingScript-{Regular,Bold} dkg dkgIt Ecolier-court Kristi Breip KaushanScript-Regular \
  Delphine SteveHand Rufscript010 Havana-Regular BecauseWeOrganize-Regular Z003-MediumItalic
take world Amiri-{Regular,Bold} DejaVuSans-Bold Lohit-Devanagari kouzan-mouhitsu-gyosho ipam DejaVuSans
