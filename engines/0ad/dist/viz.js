var I="#12161c",en="#56b4e9 #e69f00 #cc79a7 #f0e442 #00b888 #ffffff #e8590c #3b7dd8 #a0a0a0 #b39dff",tt=["circle","square","diamond","triangle"],tn={square:4,diamond:4,triangle:3,hexagon:6,star:10},nt=en.split(" "),T=t=>nt[t%nt.length],de=t=>tt[t%tt.length];function L(t,e,[n,r],i){if(e==="circle"){t.moveTo(n+i,r),t.arc(n,r,i,0,2*Math.PI);return}let o=tn[e];for(let a=0;a<o;a++){let l=2*Math.PI*(a+(e==="square"?.5:0))/o,s=e==="star"?a%2?.65:1.4:.85+1.5/o,[c,d]=[Math.sin(l)*i*s,-Math.cos(l)*i*s];t[a?"lineTo":"moveTo"](n+c,r+d)}t.closePath()}function A(t,e,n,r){t.beginPath();for(let i of e)t.lineTo(...i);t.strokeStyle=n,t.lineWidth=r,t.stroke()}function Y(t,[e,n],r,i){for(let o of[r,-r]){let a=[[e-r,n-o],[e+r,n+o]];A(t,a,i,r/2)}}function J(t,e,n,r,i="#fff"){t.save(),t.translate(...n),t.scale(r/16,r/16),Object.assign(t,{textAlign:"center",textBaseline:"middle",lineJoin:"round"}),Object.assign(t,{font:"600 16px system-ui, sans-serif",lineWidth:4}),Object.assign(t,{strokeStyle:I,fillStyle:i}),t.strokeText(e,0,1),t.fillText(e,0,1),t.restore()}function rt(t,e){let n=new Uint8Array(e);for(let r=0,i=0;r<t.length;i+=t[r+1],r+=2)n.fill(t[r],i,i+t[r+1]);return n}function it([t,e],n){let r=new ImageData(t,e),i=new DataView(r.data.buffer);for(let a=0;a<t*e;a++)i.setUint32(4*a,n(a));let o=new OffscreenCanvas(t,e);return o.getContext("2d")?.putImageData(r,0,0),o}var P=({x:t,y:e})=>[t/4,e/4],Ie=(t,e)=>Math.hypot(t.x-e.x,t.y-e.y),C=({type:t},e)=>e.types[t]?.size,nn={slinger:50,cavalry:35},rn=8;function te(t,e){let n=t.filter(({order:i})=>i?.do==="attack"),r=n.length?t.map(i=>Math.hypot(...C(i,e)??[])/2):[];return n.flatMap(i=>{let{x:o,target:a}=i.order,[l,s]=[void 0,nn[i.type]??rn];for(let[c,d]of t.entries()){if(o===void 0?d.id!==a:d.owner===i.owner)continue;let f=Ie(i,d)-r[c];f<=s&&([l,s]=[d,f])}return l?[[i,l]]:[]})}var Ne=[5597244,6051148,2576494],He="rgb(8 12 20 / 0.6)",ze=4,Ue={tree:{color:"#25452a",shape:"circle",radius:.62},berries:{color:"#c2455a",shape:"circle",radius:.45},rock:{color:"#b4b4ac",shape:"hexagon",radius:.6},ore:{color:"#6f8592",shape:"diamond",radius:.6}},ot=Object.keys(Ue);function Fe({type:t,size:e}){return Math.max(Ue[t]?.radius??.5,e/4/2)}var Be;function st({side:t,terrain:e}){let n=e.join();if(Be?.key!==n){let r=rt(e,t*t),i=it([t,t],o=>{let[a,l]=[o%t+.5,Math.floor(o/t)+.5];if(Math.hypot(a-t/2,l-t/2)>t/2-1)return 0;let s=Math.imul(Math.imul(o,2654435761)>>>15,2246822507)>>>30;return(Ne[r[o]]+65793*s)*256+255});Be={key:n,image:i}}return Be.image}function at(t,e){t.imageSmoothingEnabled=!1,t.drawImage(st(e),0,0),t.imageSmoothingEnabled=!0}function pe(t,e,n){for(let[r,{color:i,shape:o}]of Object.entries(Ue)){t.beginPath();for(let a of e)a.type===r&&L(t,o,P(a),Fe(a));Object.assign(t,{fillStyle:i,strokeStyle:"#0006",lineWidth:1/n}).fill(),n>10&&t.stroke()}}var me;function lt(t,{map:e,units:n,seat:r}){let i=e.side*ze;me?.width!==i&&(me=new OffscreenCanvas(i,i));let o=me.getContext("2d");o.reset(),o.scale(ze,ze),Object.assign(o,{imageSmoothingEnabled:!1}).drawImage(st(e),0,0),Object.assign(o,{fillStyle:He,globalCompositeOperation:"source-in"}),o.fillRect(0,0,e.side,e.side),Object.assign(o,{fillStyle:"#000",globalCompositeOperation:"destination-out"});for(let a of n)a.owner!==r||a.unfinished||(o.beginPath(),L(o,"circle",P(a),(e.types[a.type]?.sight??0)/4),o.fill());t.drawImage(me,0,0,e.side,e.side)}function he(t){let{frame:e,eye:n,scale:r,progress:i}=t,o=new Set(e.units.map(({id:v})=>v)),a=t.earlier.map(({units:v})=>n?v.filter(({seenBy:k})=>k.includes(n.seat)):v),l=a.flat().filter(({id:v})=>!o.has(v)),s=[...new Map(l.reverse().map(v=>[v.id,v])).values()],c=new Map(a[0]?.map(v=>[v.id,v])),d=e.resources.map(([v,k,M,w,S,R])=>({id:v,type:k,x:M,y:w,size:S,amount:R})),f={map:e.map,scale:r,progress:i,before:c};if(!n)return{...f,units:e.units,resources:d,fallen:s,isFogged:!1};let{units:m=[],visibleEnemies:g=[],neutrals:h=[]}=n.view??{},p=new Set(h.map(({id:v})=>v)),b=[...m,...g];return{...f,units:b,resources:d.filter(({id:v})=>p.has(v)),fallen:s.filter(({owner:v})=>v===n.seat),seat:n.seat,isFogged:b.length<e.units.length||p.size<d.length}}function _(t,{before:e,progress:n}){let r=e.get(t.id)??t;return P({x:r.x+(t.x-r.x)*n,y:r.y+(t.y-r.y)*n})}var ne=t=>Math.max(.3,2.6/t+.12);var on=3,ct={move:"moving",attack:"attacking",gather:"gathering from",repair:"working on",flee:"fleeing from"};function ut(t,e){let n=([p,b])=>Math.hypot(p-t[0],b-t[1]),{map:r,scale:i,units:o,resources:a}=e,l=ne(i)+on/i,[s]=o.filter(p=>!C(p,r)&&n(_(p,e))<=l).sort((p,b)=>n(_(p,e))-n(_(b,e))),[c,d]=t.map(p=>p*4),f=o.find(p=>{let[b,v]=C(p,r)??[-1,-1];return Math.abs(c-p.x)<=b/2&&Math.abs(d-p.y)<=v/2}),m=s??f,g=a.find(p=>n(P(p))<=Fe(p)),h=`x ${Math.round(c)}, y ${Math.round(d)}`;return m?[...sn(m,e),`id ${m.id}; ${h}`].join(`
`):g?`${g.type}
${g.amount} left
id ${g.id}; ${h}`:h}function sn(t,e){let{hp:n,hpMax:r,order:i,queue:o,control:a,rank:l,progress:s}=t,c=s===void 0?"":` (${s}%)`,[d]=Object.entries(t.load??{});return[`${t.type}${l?`, rank ${l}`:""}, of seat ${t.owner}`,`${n}${r?` of ${r}`:""} hp`,a!==void 0&&`being lost: its owner holds ${a}%`,t.unfinished&&`under construction${c}`,i&&an(i,e),d&&`carrying ${d[1]} ${d[0]}`,o?.length&&`training ${[o[0]+c,...o.slice(1)].join(", ")}`,r&&!i&&!C(t,e.map)&&"idle"].filter(m=>typeof m=="string")}function an(t,{units:e,resources:n}){if(t.x!==void 0)return`${t.do==="attack"?"attack-moving":"moving"} to ${t.x}, ${t.y}`;let r=[...e,...n].find(({id:a})=>a===t.target),i=r&&"owner"in r?`seat ${r.owner}'s `:"",o=r?i+r.type:"something out of sight";return t.do==="move"?ct.move:`${ct[t.do]??t.do} ${o}`}var dt={worker:"circle",spearman:"square",slinger:"triangle",cavalry:"diamond"},ft=Object.keys(dt),De={hall:"H",house:"",storehouse:"S",farmstead:"F",field:"",barracks:"B",stable:"C",tower:"T"},mt=Object.keys(De),ln={food:"#c2455a",wood:"#6b4423",stone:"#e4e4dc"},z={health:"#6fd36f",hurt:"#f0563f",control:"#d9a7ff",work:"#f2f2f2"},q="#ff3b2e";function re(t,{type:e,owner:n,load:r,rank:i},o,a,l=I){let s=a*(e==="worker"?.8:e==="cavalry"?1.2:1);t.beginPath(),L(t,dt[e]??"hexagon",o,s),Object.assign(t,{strokeStyle:l,lineWidth:a*.5,lineJoin:"round"}).stroke(),Object.assign(t,{fillStyle:T(n)}).fill();let c=ln[Object.keys(r??{})[0]];!c&&!i||(t.beginPath(),L(t,i?"star":"circle",o,a*.36),Object.assign(t,{fillStyle:i?I:c}).fill())}function ge(t,{type:e,owner:n,unfinished:r},[i,o],a,l){let[s,c]=a.map(h=>h/4),[d,f,m]=[i-s/2,o-c/2,T(n)];if(t.save(),t.globalAlpha=r?.3:1,e==="field"){Object.assign(t,{fillStyle:"#7d7140"}).fillRect(d,f,s,c),t.fillStyle="#685c32";for(let h=1;h<11;h+=2)t.fillRect(d,f+c*h/11,s,c/11)}else Object.assign(t,{fillStyle:m}).fillRect(d,f,s,c),Object.assign(t,{fillStyle:"#0005"}).fillRect(d,f,s,c),Object.assign(t,{fillStyle:"#0003"}).fillRect(d,o,s,c/2);t.globalAlpha=e==="field"?.6:1,t.setLineDash(r?[3/l,3/l]:[]),Object.assign(t,{strokeStyle:m,lineWidth:1.2/l}),t.strokeRect(d,f,s,c),t.restore();let g=Math.min(.7*c,26/l);De[e]&&g*l>=6&&J(t,De[e],[i,o],g)}function be(t,[e,n],[r,i],o,a){t.fillStyle=I,t.fillRect(e-r/2,n-i,r,i),t.fillStyle=a,t.fillRect(e-r/2,n-i,r*Math.min(1,o),i)}var cn={worker:25,spearman:100,slinger:50,cavalry:100,hall:3300,house:1320,storehouse:880,farmstead:990,field:275,barracks:2200,stable:2200,tower:440};function pt(t,e){let{map:n,scale:r,units:i,before:o}=e,a=ne(r);at(t,n),e.isFogged&&lt(t,e),pe(t,e.resources,r);for(let l of i){let s=C(l,n);s&&ge(t,l,P(l),s,r)}e.seat!==void 0&&un(t,e);for(let l of e.fallen)Y(t,P(l),(C(l,n)?.[1]??0)/4/3||1.3*a,q);for(let[l,s]of te(i,n)){let c=[_(l,e),_(s,e)];A(t,c,`${T(l.owner)}90`,1/r)}for(let l of i){if(C(l,n))continue;let s=l.hp<(o.get(l.id)?.hp??0);re(t,l,_(l,e),a,s?q:void 0)}for(let l of i)dn(t,l,e)}function un(t,e){for(let n of e.units){let{x:r,y:i}=n.order??{};r===void 0||i===void 0||A(t,[_(n,e),P({x:r,y:i})],"#ffffff28",1/e.scale)}}function dn(t,e,n){let{scale:r}=n,i=e.hp/(e.hpMax??cn[e.type]??e.hp),o=[];e.progress!==void 0&&o.push([e.progress/100,z.work]),i<1&&!e.unfinished&&o.push([i,i>.35?z.health:z.hurt]),e.control!==void 0&&o.push([e.control/100,z.control]);let[a,l]=_(e,n),s=2.6*ne(r),[c,d]=C(e,n.map)?.map(m=>m/4)??[s,s],f=(r>10?3:2)/r;for(let[m,[g,h]]of o.entries()){let p=l-d/2-(m+.5)*f;be(t,[a,p],[c,f],g,h)}}var ye=[.5,.5];function B(t,e,n=0){return{label:t,draw(r,i){Object.assign(r,{fillStyle:`#${Ne[n].toString(16)}`}).fillRect(0,0,1,1),e(r,i)}}}function ve(t,e,n){return B(t,r=>{re(r,{type:"spearman",owner:0,...e},ye,.22,n)})}function ht(t,e,n=!1){return B(t,(r,i)=>{ge(r,{type:e,owner:0,unfinished:n},ye,[.75*4,.75*4],i)})}function fn(t){return B(t,(e,n)=>{e.scale(.5,.5),pe(e,[{id:0,type:t,x:4,y:4,size:0,amount:1}],n/2)})}function Ge(t,e){return B(t,n=>be(n,[.5,.56],[.8,.12],.6,e))}var gt=[{label:"Units, in their seat's colour"},...ft.map(t=>ve(t,{type:t})),ve("carrying wood",{type:"worker",load:{wood:1}}),ve("rank 2 or 3",{rank:2}),{label:"Buildings"},...mt.map(t=>ht(t,t)),ht("unfinished","house",!0),{label:"Ground"},...ot.map(fn),B("cliff or rim",()=>{},1),B("deep water",()=>{},2),B("out of sight",t=>Object.assign(t,{fillStyle:He}).fillRect(.5,0,.5,1)),{label:"Signs"},B("striking",(t,e)=>{A(t,[ye,[1,.1]],T(0),1/e),re(t,{type:"slinger",owner:0},[.35,.62],.2)}),ve("just hit",{},q),B("a death",t=>Y(t,ye,.22,q)),Ge("health",z.health),Ge("owner's control",z.control),Ge("building or training",z.work)];var mn=40,pn=100,x={legend:gt,size:({cols:t,rows:e})=>[t,e],place:([t,e])=>P({x:t,y:e}),draw:(t,e)=>pt(t,he(e)),describe:(t,e)=>ut(t,he(e)),focus(t){let{units:e,map:n}=he(t),r=te(e,n).flat(),i=r.map(l=>r.filter(s=>Ie(s,l)<mn)),[o]=i.sort((l,s)=>s.length-l.length),a=l=>o.reduce((s,c)=>s+c[l],0)/o.length;return o&&P({x:a("x"),y:a("y")})},measures({seats:t,units:e,map:n}){let r=e.filter(o=>!C(o,n)),i=o=>t.map((a,l)=>r.filter(s=>s.owner===l&&s.type==="worker"===o).length);return{strength:t.map(({score:o})=>o),soldiers:i(!1),workers:i(!0),food:t.map(({res:o})=>o.food),wood:t.map(({res:o})=>o.wood),stone:t.map(({res:o})=>o.stone)}},happenings({turn:t,seats:e,units:n,map:r}){let i=te(n,r).length,o=e.filter(({out:a})=>a===t-1);return[...i?[{kind:"battle",weight:i/pn}]:[],...o.map(()=>({kind:"raze",weight:1}))]}};var N=class{constructor(e,n=()=>{}){this.size=e;this.onMove=n;this.centre=[e[0]/2,e[1]/2]}size;onMove;zoom=1;centre;#e=[1,1];get scale(){return this.zoom*Math.min(this.#e[0]/this.size[0],this.#e[1]/this.size[1])}aim(e,n){this.#e=n,this.centre=G(r=>{let i=Math.min(this.size[r],n[r]/this.scale)/2;return Math.max(i,Math.min(this.size[r]-i,this.centre[r]))}),e.translate(n[0]/2,n[1]/2),e.scale(this.scale,this.scale),e.translate(-this.centre[0],-this.centre[1]),e.beginPath(),e.rect(0,0,...this.size),e.clip(),e.imageSmoothingEnabled=!1}onBoard(e){return G(n=>this.centre[n]+(e[n]-this.#e[n]/2)/this.scale)}zoomBy(e,n=G(r=>this.#e[r]/2)){let r=this.onBoard(n);this.zoom=Math.max(1,Math.min(24,this.zoom*e));let i=this.onBoard(n);this.centre=G(o=>this.centre[o]+r[o]-i[o]),this.onMove()}panBy(e){this.centre=G(n=>this.centre[n]-e[n]/this.scale),this.onMove()}approach(e,n){this.centre=G(r=>this.centre[r]+(e[r]-this.centre[r])*n)}listen(e,n){let r=new Map,i=()=>{let[o,a]=r.values();return Math.hypot(o[0]-a[0],o[1]-a[1])||1};e.onwheel=o=>{if(!o.ctrlKey&&!n())return;o.preventDefault();let a=Math.max(-1,Math.min(1,o.deltaY/(o.deltaMode?3:100)));this.zoomBy(1.3**-a,[o.offsetX,o.offsetY])},e.ondblclick=o=>{this.zoomBy(this.zoom>1?0:4,[o.offsetX,o.offsetY])},e.onpointerdown=o=>{e.setPointerCapture(o.pointerId),r.set(o.pointerId,[o.offsetX,o.offsetY])},e.onlostpointercapture=o=>r.delete(o.pointerId),e.onpointermove=({pointerId:o,offsetX:a,offsetY:l})=>{let[s,c]=[r.get(o),[a,l]];if(!s||!c)return;let d=r.size>1&&i();r.set(o,c),d&&this.zoomBy(i()/d,c),this.panBy(G(f=>(c[f]-s[f])/r.size))}}};function G(t){return[t(0),t(1)]}function u(t,e,...n){let r=document.createElement(t);return e&&(r.className=`lv-${e}`),y(r,...n)}function y(t,...e){return t.replaceChildren(...e.filter(n=>!!n)),t}function O(t,e,n){let r=Object.assign(u("button","button",t),{type:"button",title:e,onclick:n});return r.ariaLabel=e,r}function $(t){let[e,n]=["svg","path"].map(r=>document.createElementNS("http://www.w3.org/2000/svg",r));return e.setAttribute("viewBox","0 0 16 16"),n.setAttribute("d",t),e.append(n),e}function j(t){let e=t.className.startsWith("lv-"),n=e?devicePixelRatio:1,r=e?t.clientWidth:t.width,i=e?t.clientHeight:t.height,[o,a]=[r,i].map(s=>Math.round(s*n));(t.width!==o||t.height!==a)&&Object.assign(t,{width:o,height:a});let l=t.getContext("2d");return l.reset(),l.scale(n,n),l.fillStyle=I,l.fillRect(0,0,r,i),{pen:l,width:r,height:i}}function H(t,e,n){let r=0,i=()=>{r||=requestAnimationFrame(()=>{r=0,n()})},o=new ResizeObserver(i);return o.observe(t),e.addEventListener("abort",()=>{o.disconnect(),cancelAnimationFrame(r)}),i}var hn=40;function vt(t){let{note:e,marks:n}=Object(t),r=e===void 0&&n===void 0?t:e;return typeof r=="string"?r:JSON.stringify(r,null,1)??""}function yt(t,e,n,r,i){let{marks:o}=Object(e);for(let a of Array.isArray(o)?o:[]){let{at:l,to:s,radius:c,text:d,color:f}=Object(a);if(!bt(l))continue;let m=typeof f=="string"&&CSS.supports("color",f)?f:i,[g,h]=n(l),p=n([l[0]+(Number.isFinite(c)?Number(c):0),l[1]]),b=Math.hypot(p[0]-g,p[1]-h)||Math.max(.7,6/r);if(bt(s)){let[v,k]=n(s,l),M=Math.atan2(k-h,v-g),w=S=>[v-Math.cos(M+S)*9/r,k-Math.sin(M+S)*9/r];A(t,[[g,h],[v,k],w(.5),[v,k],w(-.5)],m,1.5/r)}else t.beginPath(),L(t,"circle",[g,h],b),Object.assign(t,{strokeStyle:m,lineWidth:1.5/r}).stroke();typeof d=="string"&&J(t,d.slice(0,hn),[g,h-b-8/r],12/r,m)}}function bt(t){return Array.isArray(t)&&t.length===2&&t.every(Number.isFinite)}var gn=60,X=t=>Ve(t,()=>x.frameText?.(t)),we=t=>Ve(t,()=>x.viewText?.(t));function wt(t,e){return Ve(t,()=>{let n=x.moveLabel?.(t,e);return n?`${V(t)}: ${n}`:void 0})}function Ve(t,e){try{return e()??V(t)}catch(n){return`The game's painter failed: ${n}

${V(t)}`}}function V(t,e=""){let n=JSON.stringify(t)??"";if(n.length<=gn||typeof t!="object"||!t||Array.isArray(t)&&t.every(o=>JSON.stringify(o).length<16))return n;let r=`${e} `,i=Array.isArray(t)?t.map(o=>e?JSON.stringify(o):V(o,r)):Object.entries(t).map(([o,a])=>`${JSON.stringify(o)}: ${V(a,r)}`);return`${n[0]}
${r}${i.join(`,
${r}`)}
${e}${n.at(-1)}`}var bn=24,ie=class{constructor(e,n){this.playback=e;let r=x.size?.(e.outline.map)??[4,3];if(this.camera=new N(r,()=>this.repaint()),this.element.style.aspectRatio=r.join("/"),this.#e.role="img",this.#e.ariaLabel=`The board ${e.outline.map.id}`,this.repaint=H(this.#e,n,()=>this.#i()),x.draw)this.element.append(this.#e,this.#n),e.on("moment tween",()=>this.#i());else{let i=this.element.appendChild(u("pre","text"));i.classList.toggle("lv-painted",!!x.frameText),e.on("moment",()=>{let o=e.moment?.eye?.view??null;i.textContent=o===null?X(e.moment?.frames[0]):we(o)})}}playback;element=u("div","board");camera;showsMarks=!0;follows=!1;repaint;#e=u("canvas","canvas");#n=u("div","tip");#t;listen(e){this.camera.listen(this.#e,e);let n=r=>{this.#t=r,this.repaint()};this.#e.onmousemove=({offsetX:r,offsetY:i})=>n([r,i]),this.#e.onmouseleave=()=>n()}follow(e){this.follows=e;let n=e?Math.max(...this.camera.size)/bn:1;this.camera.zoomBy(n/this.camera.zoom)}#i(){try{this.#r()}catch(e){this.#n.textContent=`The game's painter failed: ${e}`}}#r(){let{moment:e,progress:n,outline:r,isPlaying:i}=this.playback;if(!e||!this.#e.clientWidth||!this.#e.clientHeight)return;let{pen:o,width:a,height:l}=j(this.#e),[s,...c]=e.frames,d=e.eye&&{...e.eye,action:e.eye.record.action},f={board:r.map,frame:s,earlier:c,progress:n,eye:d,scale:1},m=this.follows&&x.focus?.(f);m&&this.camera.approach(m,i?.08:1),this.camera.aim(o,[a,l]),f.scale=this.camera.scale,o.save(),x.draw?.(o,f),o.restore();let g=(p,b)=>x.place?.(p,r.map,b)??p;for(let[p,b]of this.showsMarks?e.notes.entries():[])yt(o,b,g,f.scale,T(p));let h=this.#t&&x.describe?.(this.camera.onBoard(this.#t),f);this.#n.textContent=h??"",this.#e.style.touchAction=this.camera.zoom>1?"none":"pan-y"}};var vn=new Map([["never_joined","did not join in time"],["exited","crashed or exited"],["strikes","had too many strikes"],["silent","stopped answering"],["over_budget","sent more than a match allows"],["out_of_time","ran out of time"],["illegal_move","made an illegal move"],["no_move","made no move"],["resigned","resigned"],["abandoned","left the game"]]);function oe({seats:t,lastTurn:e},n){let{forfeit:r,forfeit_tick:i,forfeit_detail:o,stop:a}=t[n],l=typeof a=="string"&&a.slice(0,40),s=l?` (${l})`:"";if(!r){let f={seat:n,turn:e,brief:`stopped: ${l}`};return l?{...f,cause:`was stopped${s}`}:void 0}let c=String(r).slice(0,40),d=o?`: ${String(o).slice(0,400)}`:"";return{seat:n,turn:Math.min(i??0,e),brief:`forfeit: ${c}${s}`,cause:`${vn.get(c)??`forfeited (${c})`}${s}${d}`}}function se(t){return t.seats.flatMap((e,n)=>oe(t,n)??[])}var xt="button,select,summary",yn=[" ","?"];function kt(t,e,n){let r=null;t.addEventListener("pointerdown",({target:i})=>{r=i.closest(xt)}),t.addEventListener("focusout",({target:i})=>{i===r&&document.activeElement!==r&&(r=null)}),t.tabIndex=0,t.onkeydown=i=>{let[o,a]=[i.key.toLowerCase(),i.target];if(o==="escape"&&n())return i.preventDefault();let l=a!==r&&a.matches(o===" "?xt:"select"),s=i.ctrlKey||i.metaKey||i.altKey;l||s||!Object.hasOwn(e,o)||(i.preventDefault(),a===r&&t.focus({preventScroll:!0}),(!i.repeat||!yn.includes(o))&&e[o](i.shiftKey?10:1))}}var We=[.1,.25,.5,1,2,4,8,16,32],U={play:"M4 2l10 6-10 6z",pause:"M3 2h4v12H3zM9 2h4v12H9z",back:"M3 3h2v10H3zM13 3v10L6 8z",forward:"M11 3h2v10h-2zM3 3v10l7-5z",event:"M1 4l5 4-5 4zM11 3l4 5-4 5-4-5z",theme:"M8 1a7 7 0 100 14A7 7 0 008 1zm0 1.5a5.5 5.5 0 010 11z",follow:"M7 0h2v4H7zM7 12h2v4H7zM0 7h4v2H0zM12 7h4v2h-4zM8 6a2 2 0 100 4 2 2 0 000-4z",fit:"M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z"};function St({root:t,playback:e,help:n},r,i){let o=w=>{let S=se(e.outline).map(({turn:R})=>R);e.seek(i.eventBeside(e.turn,w,S)??e.turn)},a=()=>We.find(w=>w>e.speed)??e.speed,l=()=>We.findLast(w=>w<e.speed)??e.speed,s={" ":()=>e.toggle(),arrowleft:w=>e.step(-w),arrowright:w=>e.step(w),home:()=>e.seek(e.first),end:()=>e.seek(e.last),"[":()=>o(-1),"]":()=>o(1),arrowup:()=>e.setSpeed(a()),arrowdown:()=>e.setSpeed(l()),"+":()=>r.camera.zoomBy(1.5),"=":()=>r.camera.zoomBy(1.5),"-":()=>r.camera.zoomBy(.6666666666666666),0:()=>f(!1),f:()=>f(!r.follows),v:()=>e.setSeat((e.seat??-1)+1),m:()=>Object.assign(r,{showsMarks:!r.showsMarks}).repaint(),t:()=>xn(t),"?":()=>n.toggle()},c=(w,S,R)=>O(w,S,()=>s[R](1));kt(t,s,()=>{let w=n.isOpen;return n.toggle(!1),w});let d=c($(U.follow),"Follow the fighting","f"),f=w=>{r.follow(w),d.ariaPressed=String(w)},m=[c("+","Zoom in","+"),c("\u2212","Zoom out","-")],g=c($(U.fit),"Fit the board","0"),h=x.draw&&u("div","zoom",...m,g,x.focus&&d),p=c("","Play"," "),b=u("span","clock"),v=[...new Set([...We,e.speed])].sort((w,S)=>w-S),k=u("select","button",...v.map(w=>new Option(`${w}\xD7`,`${w}`)));return k.ariaLabel="Speed",k.onchange=()=>e.setSpeed(Number(k.value)),e.on("moment state",()=>{let w=e.isPlaying?"Pause":"Play";(p.title!==w||!p.firstChild)&&(y(p,$(e.isPlaying?U.pause:U.play)),Object.assign(p,{title:w,ariaLabel:w})),k.value!==`${e.speed}`&&(k.value=`${e.speed}`),b.textContent=wn(e)}),{buttons:u("div","controls",p,c($(U.back),"Step back","arrowleft"),c($(U.forward),"Step forward","arrowright"),c($(U.event),"Next event","]"),k,b,c($(U.theme),"Light or dark","t"),c("?","Keys and legend","?")),camera:h}}function wn({turn:t,last:e,outline:n}){let r=Math.floor(t*(n.settings?.step_ms??0)/1e3),i=`${Math.floor(r/60)}:${String(r%60).padStart(2,"0")}`;return[`${t} / ${e}`,n.settings?.step_ms&&i,n.isLive&&"live"].filter(Boolean).join(" \xB7 ")}function xn(t){let e=matchMedia("(prefers-color-scheme: dark)").matches?"dark":"light";t.dataset.theme=(t.dataset.theme??e)==="dark"?"light":"dark"}var kn=/^[a-z][a-z0-9_-]*$/;function Mt(t,e){return(t.outline.forks??[]).map(({tick:n,match_id:r,seats:i})=>{let o=Object.assign(u("button","link",`tick ${n}`),{type:"button"});o.onclick=()=>t.step(n-t.turn);let a=i.map(({name:s})=>s).join(" v "),l=e&&n>0&&` Until then: ${a}.`;return u("div","forked","Forked at ",o,` from match ${r}.`,l)})}function Tt(t,e){let{game:n}=t.outline;e??=`leitai play ${kn.test(n)?n:"GAME"} --from replay.json.gz`;let r=u("pre","command"),i=u("p","hint"),o=O("Copy","Copy the command",()=>{t.step((t.moment?.turn??0)-t.turn),getSelection()?.selectAllChildren(r),document.execCommand("copy")&&y(o,"Copied")}),a=u("span","heading","What if"),l=u("div","whatif",u("div","title",a,o),r,i);return t.on("moment state",()=>{let{moment:s,outline:c}=t;l.hidden=c.isLive||!s;let d=s?.turn===c.lastTurn,f=d?"":`${e} --turn ${s?.turn}`;if(i.firstChild&&r.textContent===f)return;r.hidden=o.hidden=d,y(r,f),o.textContent!=="Copy"&&y(o,"Copy"),y(i,d?"The match is over. Step back to play on from an earlier tick.":"Plays on from this tick. Name any bots after the game, one for each seat.")}),l}var W=10;function Ke(t,e,n){let r=u("canvas","canvas"),i=u("div","tabs"),o="",a=H(r,n,()=>{let{pen:s,width:c,height:d}=j(r),{first:f,last:m,turn:g}=t,h=S=>W+(S-f)/(m-f||1)*(c-2*W),p=Sn(e.series.get(o)??[],f,m,c),b=p.flatMap(([,S])=>S),[v,k]=[Math.min(0,...b),Math.max(1,...b)],M=S=>W+(k-S)/(k-v)*(d-2*W);s.fillStyle="#ffffff22";for(let S of[v,k])s.fillRect(0,M(S),c,1);for(let S of t.outline.seats.keys()){let R=p.map(([ee,Qt])=>[h(ee),M(Qt[S])]);A(s,R,T(S),1.5);let ue=R.findLast(([ee])=>ee<=h(g));s.beginPath(),ue&&L(s,de(S),ue,3.5),s.fillStyle=T(S),s.fill()}s.fillStyle="#ffffff88",s.fillRect(h(g),0,1,d);let w=k.toLocaleString("en");J(s,w,[6+3.5*w.length,W],11,"#c5ccd6")}),l=s=>{o=s,r.ariaLabel=`A graph of each seat's ${s}`;for(let c of i.children)c.ariaPressed=String(c.textContent===s);a()};return e.addEventListener("change",()=>{let s=[...e.series.keys()];s.length>i.children.length&&(y(i,...s.map(c=>O(c,`Graph ${c}`,()=>l(c)))),l(o||s[0])),a()}),t.on("moment state",a),r.role="img",r.onpointerdown=r.onpointermove=({buttons:s,offsetX:c})=>{let d=(c-W)/(r.clientWidth-2*W);s&&t.seek(t.first+d*(t.last-t.first))},u("div","graph",i,u("div","plot",r))}function Sn(t,e,n,r){let i=[];for(let o=e,a=e;o<=n;o++)t[o]&&(o>=a||o===n)&&(i.push([o,t[o]]),a=o+(n-e)/r);return i}var ae=class extends EventTarget{series=new Map;markers=[];failures=[];done=0;constructor(e){super(),e.onFindings=n=>this.#e(n),e.call("survey")}eventBeside(e,n,r){let i={},o=this.markers.flatMap(({kind:a,turn:l})=>{let s=a!=="raze"&&l-i[a]<=12;return i[a]=l,s?[]:[l]});return o.push(...r),o.sort((a,l)=>a-l),n>0?o.find(a=>a>e):o.findLast(a=>a<e)}#e({samples:e,markers:n,failures:r,done:i}){for(let{turn:o,measures:a}of e)for(let[l,s]of Object.entries(a)){let c=this.series.get(l)??[];c[o]=s,this.series.set(l,c)}this.markers.push(...n),this.failures.push(...r??[]),r?.length&&this.dispatchEvent(new Event("failures")),this.done=i,this.dispatchEvent(new Event("change"))}};function Pt(t,e){let n=e.filter(({seat:d})=>d===t.seat),r=t.refusals.map(d=>n.find(f=>Mn(f,d))??d),i=n.filter(d=>d.givenTick===t.tick&&!r.includes(d)),o=[...r,...i],a=new Map;for(let{reason:d}of o)a.set(d,(a.get(d)??0)+1);let l=t.record.refused,s=[Ot(Object.entries(l?.counts??{}),"by the referee"),Ot([...a],"by the rules")],c=[...l?.first??[],...o].map(d=>Tn(d,t.tick));return{summary:s.filter(Boolean).join(`
`),lines:c}}function Mn(t,e){return["failedTick","actor","reason"].every(n=>t[n]===e[n])}function Ot(t,e){let n=t.map(([r,i])=>`${i} ${r}`).join(", ");return n&&`${n} ${e}`}function Tn({reason:t,order:e,givenTick:n,failedTick:r},i){let o=n!==void 0&&n!==i?`given on tick ${n}, `:"",a=r===void 0?"":` (${o}failed on tick ${r})`;return`${t} ${JSON.stringify(e)}${a}`}function K(t){let e=u("span","swatch",u("span",de(t)));return e.style.color=T(t),e}function Ye(t,e,n){let r=u("div","seats");for(let i of t.outline.seats.keys()){let[o,a]=[u("span","result"),u("span","numbers")],l=u("span","name",e(i));t.on("moment",()=>{let f=e(i,t.moment?.turn);l.textContent!==f&&y(l,f)});let s=n>0&&u("span","hint",`${i}`),c=n>0&&t.outline.seats[i].human,d=u(n?"button":"div","seat",K(i),s,l,!!c&&u("span","hint","person"),o,a);r.append(d),n&&(Object.assign(d,{type:"button",title:`See as seat ${i} did`}),d.onclick=()=>t.setSeat(t.seat===i?void 0:i),t.on("moment state",()=>{let{moment:f,outline:m}=t;if(!f)return;d.ariaPressed=String(t.seat===i);let g=Object.entries(x.measures?.(f.frame)??{}).slice(0,n);y(a,g.map(([k,M])=>`${k} ${M[i]}`).join(" \xB7 "));let p=f.turn===m.turns&&`rank ${m.ranks?.[i]}`,b=oe(m,i),v=b&&b.turn<=f.turn&&b.brief;o.title=v?b.cause:"",y(o,[v,p].filter(Boolean).join(" \xB7 "))}))}return r}function Rt(t,e,n){let[r,i,o]=[1,2,3].map(()=>u("div","facts")),a=u("pre","view"),l=u("details","",u("summary","","The view that it was sent"),a),s=()=>y(a,l.open&&V(t.moment?.eye?.view));l.ontoggle=s;let c=()=>{let d=t.moment?.eye,{summary:f="",lines:m=[]}=d?Pt(d,e.failures):{},g=[u("div","warning",Z("Refused",f)),u("pre","refused",m.join(`
`))];y(i,...f?g:[])};return e.addEventListener("failures",c),t.on("moment",()=>{let d=t.moment,m=u("p","hint",t.seat===void 0?"Choose a seat to see what its bot saw, and what it did.":"It has had no view yet."),{eye:g,turn:h}=d;y(r,...g?Pn(h,g,n,t.outline):[m]),c(),y(o,...On(d)),l.hidden=!g,s()}),u("div","inspector",r,i,o,l)}function On({notes:t,notesTick:e,turn:n,eye:r}){let i=t.flatMap((a,l)=>{let s=vt(a);return s?u("div","note",K(l),u("span","",s)):[]});return[i.length>0&&!r&&e!==n&&u("p","hint",`Notes of tick ${e}`),...i]}function Pn(t,e,n,r){let{action:i,action_digest:o,illegal_action:a,strike:l}=e.record,{turn_ms:s,meter:c}=r.settings??{},{startup_us:d,human:f}=r.seats[e.seat],m=r.timeTotals&&Et(e.timeUs),g=s&&!f?` of ${s}`:"",h=Et(d),p=e.tick===t?"on tick":"was last asked on tick",b=oe(r,e.seat),v=o?i:a??void 0;return[u("div","heading",`${n(e.seat,e.tick)} ${p} ${e.tick}`),m&&Z("Time",`${m}${g}${c?", metered":""}`),h&&Z("Start-up",h),!!l&&u("div","warning",Z("Strike",l)),Z("Action",u("pre","action",v===void 0?"none":wt(v,e.view))),b&&b.turn<=t&&u("div","warning",Z("Out",b.cause))]}function Et(t){return typeof t=="number"?`${(t/1e3).toFixed(3)} ms`:void 0}function Z(t,e){return u("div","fact",u("span","hint",t),e)}var En=40;function xe(){if(!Array.isArray(x.legend))return x.legend;let t=x.legend.map(({label:n,draw:r})=>{let i=u("div",r?"entry":"heading",r&&Je(r,En),n);return i.style.cssText=r?"display:flex;align-items:center;gap:6px":"grid-column:1/-1",i}),e=u("div","legend",...t);return e.style.cssText="display:grid;grid-template-columns:repeat(auto-fill,minmax(130px,1fr));gap:4px",e}function Je(t,e){let n=u("canvas","picture");n.width=n.height=Math.round(e*devicePixelRatio),n.style.cssText=`flex:none;width:${e}px;height:${e}px;border-radius:4px;background:${I}`;let r=n.getContext("2d");return r.scale(n.width,n.width),t(r,e),n}var Ct="On the timeline: \u25AE battle  \u25C6 raze  \u2715 strike  ! crash or other forfeit  \u2691 fork",Lt=2;function $t(t,e,n,r){let i=u("canvas","canvas"),o=Object.assign(u("input","slider"),{type:"range",ariaLabel:"Tick"}),a=u("div","timeline",i,o,Rn(t,n));o.oninput=()=>t.seek(o.valueAsNumber);let l=H(i,r,()=>{let{pen:s,width:c,height:d}=j(i),{first:f,last:m,turn:g,outline:h}=t,p=M=>Lt+(M-f)/(m-f||1)*(c-2*Lt);s.fillStyle="#ffffff24",s.fillRect(0,0,p(g),d);let b=new Map;for(let{kind:M,turn:w,weight:S}of e.markers){let R=3*Math.floor(p(w)/3);M==="battle"&&b.set(R,(b.get(R)??0)+S)}let v=Math.max(...b.values());s.fillStyle="#9aa7b8";for(let[M,w]of b)s.fillRect(M,d,2,-3-(d-14)*Math.sqrt(w/v));let k=new Set;for(let{kind:M,turn:w}of e.markers){let S=`${M} ${Math.round(p(w)/4)}`;M==="battle"||k.has(S)||(k.add(S),s.beginPath(),M==="strike"?Y(s,[p(w),d-6],3,"#ff7b5c"):L(s,"diamond",[p(w),7],3.5),s.fillStyle="#f0e442",s.fill())}s.fillStyle="#5fd6a4";for(let{tick:M}of h.forks??[])s.fillRect(p(M)-1,0,2,d),s.fillRect(p(M),0,9,7);s.fillStyle="#ff5c5c";for(let M of se(h))s.fillRect(p(M.turn)-1,0,2,d);s.fillStyle="#ffffff66",e.done<1&&s.fillRect(0,0,p(e.done*h.lastTurn),1)});return e.addEventListener("change",()=>{a.ariaBusy=String(e.done<1),l()}),t.on("moment state",()=>{Object.assign(o,{min:t.first,max:t.last,value:t.turn}),l()}),a}function Rn(t,e){let n=u("div","forfeits"),r="";return t.on("moment state",()=>{let{first:i,last:o,outline:a}=t,l=se(a).filter(({turn:s})=>i<=s&&s<=o);if(r!==JSON.stringify(l)){r=JSON.stringify(l);let s=[...new Set(l.map(({turn:c})=>c))].map(c=>{let d=l.filter(g=>g.turn===c),f=d.map(({seat:g,cause:h})=>`Tick ${c}: ${e(g,c)} ${h}`),m=O("!",f.join(`
`),()=>t.step(c-t.turn));return m.style.cssText=`--turn: ${c}; background: ${T(d[0].seat)}`,m});y(n,...s)}n.style.cssText=`--first: ${i}; --turns: ${o-i||1}`}),n}var Ln=[["Space","play or pause"],["\u2190 \u2192","step; with Shift, ten ticks"],["Home End","first or last tick"],["[ ]","last or next event"],["\u2191 \u2193","faster or slower"],["+ \u2212 0","zoom in, out, or to fit; or use the wheel, and drag"],["F","follow the fighting"],["V","see as the next seat did"],["M","bots' marks"],["T","light or dark"],["? Esc","open or close this help"]],ke=class{constructor(e){this.onToggle=e}onToggle;element=Object.assign(u("div","help"),{hidden:!0});get isOpen(){return!this.element.hidden}toggle(e=!this.isOpen){e!==this.isOpen&&(this.element.firstChild||this.#e(),this.element.matches(":focus-within")&&this.element.closest(".leitai-viewer")?.focus({preventScroll:!0}),this.element.hidden=!e,this.onToggle?.(e))}#e(){let e=Ln.map(([r,i])=>u("div","key",u("kbd","",r),i)),n=[Ct,xe()].map(r=>u("div","part",r));this.element.append(O("\u2715","Close the help",()=>this.toggle(!1)),...e,...n)}};var Se=class extends EventTarget{constructor(n,r,i,o){super();this.source=n;this.outline=r;this.settings=i;this.life=o;this.speed=Number(i.speed)>0?Number(i.speed):1,this.seat=r.seats[i.seat??-1]&&Number(i.seat),this.seek(i.turn??this.first)}source;outline;settings;life;moment;progress=1;isPlaying=!1;speed;seat;turn=0;#e;#n=!1;#t=!1;#i=0;get first(){return qe(this.settings.from??0,0,this.last)}get last(){return qe(this.settings.to??this.outline.lastTurn,0,this.outline.lastTurn)}on(n,r){for(let i of n.split(" "))this.addEventListener(i,r)}async seek(n){if(this.turn=qe(n,this.first,this.last),this.#e=n>this.last?n:void 0,this.#i++,this.#t=!0,this.#a("state"),!this.#n){for(this.#n=!0;this.#t;)this.#t=!1,this.#s(await this.#o(this.turn),1);this.#n=!1,this.isPlaying&&this.#c(this.#i)}}step(n){this.isPlaying=!1,this.seek(this.turn+n)}play(){this.isPlaying=!0,this.seek(this.turn>=this.last&&!this.#r?this.first:this.turn)}toggle(){this.isPlaying?this.step(0):this.play()}setSpeed(n){this.speed=n,this.#a("state")}setSeat(n){this.seat=this.outline.seats[n??-1]&&n,this.seek(this.turn)}grow(n){let r=this.turn===this.last;this.outline=n,r&&!this.isPlaying?this.seek(this.#e??this.turn):this.#a("state")}get#r(){return this.outline.isLive&&this.turn!==this.settings.to}get#l(){return this.speed*this.settings.turnsPerSecond}async#c(n){let r=()=>n===this.#i&&!this.life.aborted,i=()=>{let a=Math.ceil(this.#l/25);return this.turn<this.last?this.#o(Math.min(this.turn+a,this.last)):this.settings.loops&&!this.#r?this.#o(this.first):void 0},o=performance.now();for(let a=i();r()&&(a||this.#r);){let l=await(a??At().then(()=>{}));if(!r())return;let s=l?l.turn-this.turn:0;if(this.turn+=s,a=i(),!l)continue;let c=Math.max(1,s)/this.#l*1e3;o=Math.max(o,performance.now()-c/2)+c;let d=s===1&&(l.eye?.tick??l.turn)===l.turn;this.#s(l,d?0:1);do{if(await At(),!r())return;d&&(this.progress=Math.max(0,Math.min(1,1-(o-performance.now())/c))),this.#a("tween")}while(performance.now()<o);a??=i()}r()&&this.step(0)}#o(n){return this.source.call("moment",n,this.seat)}#s(n,r){this.moment=n,this.progress=r,this.#a("moment")}#a(n){this.dispatchEvent(new Event(n))}};function qe(t,e,n){return Math.max(e,Math.min(n,Math.round(Number(t))||0))}function At(){return new Promise(requestAnimationFrame)}var Xe="",_t='(()=>{var te="#12161c",$r="#56b4e9 #e69f00 #cc79a7 #f0e442 #00b888 #ffffff #e8590c #3b7dd8 #a0a0a0 #b39dff";var zr={square:4,diamond:4,triangle:3,hexagon:6,star:10},tr=$r.split(" "),W=e=>tr[e%tr.length];function Y(e,r,[n,t],i){if(r==="circle"){e.moveTo(n+i,t),e.arc(n,t,i,0,2*Math.PI);return}let o=zr[r];for(let s=0;s<o;s++){let a=2*Math.PI*(s+(r==="square"?.5:0))/o,l=r==="star"?s%2?.65:1.4:.85+1.5/o,[c,f]=[Math.sin(a)*i*l,-Math.cos(a)*i*l];e[s?"lineTo":"moveTo"](n+c,t+f)}e.closePath()}function q(e,r,n,t){e.beginPath();for(let i of r)e.lineTo(...i);e.strokeStyle=n,e.lineWidth=t,e.stroke()}function we(e,[r,n],t,i){for(let o of[t,-t]){let s=[[r-t,n-o],[r+t,n+o]];q(e,s,i,t/2)}}function ir(e,r,n,t,i="#fff"){e.save(),e.translate(...n),e.scale(t/16,t/16),Object.assign(e,{textAlign:"center",textBaseline:"middle",lineJoin:"round"}),Object.assign(e,{font:"600 16px system-ui, sans-serif",lineWidth:4}),Object.assign(e,{strokeStyle:te,fillStyle:i}),e.strokeText(r,0,1),e.fillText(r,0,1),e.restore()}function or(e,r){let n=new Uint8Array(r);for(let t=0,i=0;t<e.length;i+=e[t+1],t+=2)n.fill(e[t],i,i+e[t+1]);return n}function sr([e,r],n){let t=new ImageData(e,r),i=new DataView(t.data.buffer);for(let s=0;s<e*r;s++)i.setUint32(4*s,n(s));let o=new OffscreenCanvas(e,r);return o.getContext("2d")?.putImageData(t,0,0),o}var U=({x:e,y:r})=>[e/4,r/4],Be=(e,r)=>Math.hypot(e.x-r.x,e.y-r.y),M=({type:e},r)=>r.types[e]?.size,Nr={slinger:50,cavalry:35},Hr=8;function ie(e,r){let n=e.filter(({order:i})=>i?.do==="attack"),t=n.length?e.map(i=>Math.hypot(...M(i,r)??[])/2):[];return n.flatMap(i=>{let{x:o,target:s}=i.order,[a,l]=[void 0,Nr[i.type]??Hr];for(let[c,f]of e.entries()){if(o===void 0?f.id!==s:f.owner===i.owner)continue;let m=Be(i,f)-t[c];m<=l&&([a,l]=[f,m])}return a?[[i,a]]:[]})}var Ve=[5597244,6051148,2576494],$e="rgb(8 12 20 / 0.6)",De=4,ze={tree:{color:"#25452a",shape:"circle",radius:.62},berries:{color:"#c2455a",shape:"circle",radius:.45},rock:{color:"#b4b4ac",shape:"hexagon",radius:.6},ore:{color:"#6f8592",shape:"diamond",radius:.6}},ar=Object.keys(ze);function Ne({type:e,size:r}){return Math.max(ze[e]?.radius??.5,r/4/2)}var je;function lr({side:e,terrain:r}){let n=r.join();if(je?.key!==n){let t=or(r,e*e),i=sr([e,e],o=>{let[s,a]=[o%e+.5,Math.floor(o/e)+.5];if(Math.hypot(s-e/2,a-e/2)>e/2-1)return 0;let l=Math.imul(Math.imul(o,2654435761)>>>15,2246822507)>>>30;return(Ve[t[o]]+65793*l)*256+255});je={key:n,image:i}}return je.image}function cr(e,r){e.imageSmoothingEnabled=!1,e.drawImage(lr(r),0,0),e.imageSmoothingEnabled=!0}function xe(e,r,n){for(let[t,{color:i,shape:o}]of Object.entries(ze)){e.beginPath();for(let s of r)s.type===t&&Y(e,o,U(s),Ne(s));Object.assign(e,{fillStyle:i,strokeStyle:"#0006",lineWidth:1/n}).fill(),n>10&&e.stroke()}}var ve;function ur(e,{map:r,units:n,seat:t}){let i=r.side*De;ve?.width!==i&&(ve=new OffscreenCanvas(i,i));let o=ve.getContext("2d");o.reset(),o.scale(De,De),Object.assign(o,{imageSmoothingEnabled:!1}).drawImage(lr(r),0,0),Object.assign(o,{fillStyle:$e,globalCompositeOperation:"source-in"}),o.fillRect(0,0,r.side,r.side),Object.assign(o,{fillStyle:"#000",globalCompositeOperation:"destination-out"});for(let s of n)s.owner!==t||s.unfinished||(o.beginPath(),Y(o,"circle",U(s),(r.types[s.type]?.sight??0)/4),o.fill());e.drawImage(ve,0,0,r.side,r.side)}function ke(e){let{frame:r,eye:n,scale:t,progress:i}=e,o=new Set(r.units.map(({id:y})=>y)),s=e.earlier.map(({units:y})=>n?y.filter(({seenBy:k})=>k.includes(n.seat)):y),a=s.flat().filter(({id:y})=>!o.has(y)),l=[...new Map(a.reverse().map(y=>[y.id,y])).values()],c=new Map(s[0]?.map(y=>[y.id,y])),f=r.resources.map(([y,k,R,L,S,p])=>({id:y,type:k,x:R,y:L,size:S,amount:p})),m={map:r.map,scale:t,progress:i,before:c};if(!n)return{...m,units:r.units,resources:f,fallen:l,isFogged:!1};let{units:d=[],visibleEnemies:g=[],neutrals:b=[]}=n.view??{},u=new Set(b.map(({id:y})=>y)),w=[...d,...g];return{...m,units:w,resources:f.filter(({id:y})=>u.has(y)),fallen:l.filter(({owner:y})=>y===n.seat),seat:n.seat,isFogged:w.length<r.units.length||u.size<f.length}}function V(e,{before:r,progress:n}){let t=r.get(e.id)??e;return U({x:t.x+(e.x-t.x)*n,y:t.y+(e.y-t.y)*n})}var oe=e=>Math.max(.3,2.6/e+.12);var Wr=3,fr={move:"moving",attack:"attacking",gather:"gathering from",repair:"working on",flee:"fleeing from"};function mr(e,r){let n=([u,w])=>Math.hypot(u-e[0],w-e[1]),{map:t,scale:i,units:o,resources:s}=r,a=oe(i)+Wr/i,[l]=o.filter(u=>!M(u,t)&&n(V(u,r))<=a).sort((u,w)=>n(V(u,r))-n(V(w,r))),[c,f]=e.map(u=>u*4),m=o.find(u=>{let[w,y]=M(u,t)??[-1,-1];return Math.abs(c-u.x)<=w/2&&Math.abs(f-u.y)<=y/2}),d=l??m,g=s.find(u=>n(U(u))<=Ne(u)),b=`x ${Math.round(c)}, y ${Math.round(f)}`;return d?[...Kr(d,r),`id ${d.id}; ${b}`].join(`\n`):g?`${g.type}\n${g.amount} left\nid ${g.id}; ${b}`:b}function Kr(e,r){let{hp:n,hpMax:t,order:i,queue:o,control:s,rank:a,progress:l}=e,c=l===void 0?"":` (${l}%)`,[f]=Object.entries(e.load??{});return[`${e.type}${a?`, rank ${a}`:""}, of seat ${e.owner}`,`${n}${t?` of ${t}`:""} hp`,s!==void 0&&`being lost: its owner holds ${s}%`,e.unfinished&&`under construction${c}`,i&&Gr(i,r),f&&`carrying ${f[1]} ${f[0]}`,o?.length&&`training ${[o[0]+c,...o.slice(1)].join(", ")}`,t&&!i&&!M(e,r.map)&&"idle"].filter(d=>typeof d=="string")}function Gr(e,{units:r,resources:n}){if(e.x!==void 0)return`${e.do==="attack"?"attack-moving":"moving"} to ${e.x}, ${e.y}`;let t=[...r,...n].find(({id:s})=>s===e.target),i=t&&"owner"in t?`seat ${t.owner}\'s `:"",o=t?i+t.type:"something out of sight";return e.do==="move"?fr.move:`${fr[e.do]??e.do} ${o}`}var dr={worker:"circle",spearman:"square",slinger:"triangle",cavalry:"diamond"},pr=Object.keys(dr),He={hall:"H",house:"",storehouse:"S",farmstead:"F",field:"",barracks:"B",stable:"C",tower:"T"},hr=Object.keys(He),Yr={food:"#c2455a",wood:"#6b4423",stone:"#e4e4dc"},$={health:"#6fd36f",hurt:"#f0563f",control:"#d9a7ff",work:"#f2f2f2"},J="#ff3b2e";function se(e,{type:r,owner:n,load:t,rank:i},o,s,a=te){let l=s*(r==="worker"?.8:r==="cavalry"?1.2:1);e.beginPath(),Y(e,dr[r]??"hexagon",o,l),Object.assign(e,{strokeStyle:a,lineWidth:s*.5,lineJoin:"round"}).stroke(),Object.assign(e,{fillStyle:W(n)}).fill();let c=Yr[Object.keys(t??{})[0]];!c&&!i||(e.beginPath(),Y(e,i?"star":"circle",o,s*.36),Object.assign(e,{fillStyle:i?te:c}).fill())}function Re(e,{type:r,owner:n,unfinished:t},[i,o],s,a){let[l,c]=s.map(b=>b/4),[f,m,d]=[i-l/2,o-c/2,W(n)];if(e.save(),e.globalAlpha=t?.3:1,r==="field"){Object.assign(e,{fillStyle:"#7d7140"}).fillRect(f,m,l,c),e.fillStyle="#685c32";for(let b=1;b<11;b+=2)e.fillRect(f,m+c*b/11,l,c/11)}else Object.assign(e,{fillStyle:d}).fillRect(f,m,l,c),Object.assign(e,{fillStyle:"#0005"}).fillRect(f,m,l,c),Object.assign(e,{fillStyle:"#0003"}).fillRect(f,o,l,c/2);e.globalAlpha=r==="field"?.6:1,e.setLineDash(t?[3/a,3/a]:[]),Object.assign(e,{strokeStyle:d,lineWidth:1.2/a}),e.strokeRect(f,m,l,c),e.restore();let g=Math.min(.7*c,26/a);He[r]&&g*a>=6&&ir(e,He[r],[i,o],g)}function Se(e,[r,n],[t,i],o,s){e.fillStyle=te,e.fillRect(r-t/2,n-i,t,i),e.fillStyle=s,e.fillRect(r-t/2,n-i,t*Math.min(1,o),i)}var qr={worker:25,spearman:100,slinger:50,cavalry:100,hall:3300,house:1320,storehouse:880,farmstead:990,field:275,barracks:2200,stable:2200,tower:440};function gr(e,r){let{map:n,scale:t,units:i,before:o}=r,s=oe(t);cr(e,n),r.isFogged&&ur(e,r),xe(e,r.resources,t);for(let a of i){let l=M(a,n);l&&Re(e,a,U(a),l,t)}r.seat!==void 0&&Jr(e,r);for(let a of r.fallen)we(e,U(a),(M(a,n)?.[1]??0)/4/3||1.3*s,J);for(let[a,l]of ie(i,n)){let c=[V(a,r),V(l,r)];q(e,c,`${W(a.owner)}90`,1/t)}for(let a of i){if(M(a,n))continue;let l=a.hp<(o.get(a.id)?.hp??0);se(e,a,V(a,r),s,l?J:void 0)}for(let a of i)Xr(e,a,r)}function Jr(e,r){for(let n of r.units){let{x:t,y:i}=n.order??{};t===void 0||i===void 0||q(e,[V(n,r),U({x:t,y:i})],"#ffffff28",1/r.scale)}}function Xr(e,r,n){let{scale:t}=n,i=r.hp/(r.hpMax??qr[r.type]??r.hp),o=[];r.progress!==void 0&&o.push([r.progress/100,$.work]),i<1&&!r.unfinished&&o.push([i,i>.35?$.health:$.hurt]),r.control!==void 0&&o.push([r.control/100,$.control]);let[s,a]=V(r,n),l=2.6*oe(t),[c,f]=M(r,n.map)?.map(d=>d/4)??[l,l],m=(t>10?3:2)/t;for(let[d,[g,b]]of o.entries()){let u=a-f/2-(d+.5)*m;Se(e,[s,u],[c,m],g,b)}}var Oe=[.5,.5];function z(e,r,n=0){return{label:e,draw(t,i){Object.assign(t,{fillStyle:`#${Ve[n].toString(16)}`}).fillRect(0,0,1,1),r(t,i)}}}function Te(e,r,n){return z(e,t=>{se(t,{type:"spearman",owner:0,...r},Oe,.22,n)})}function yr(e,r,n=!1){return z(e,(t,i)=>{Re(t,{type:r,owner:0,unfinished:n},Oe,[.75*4,.75*4],i)})}function Zr(e){return z(e,(r,n)=>{r.scale(.5,.5),xe(r,[{id:0,type:e,x:4,y:4,size:0,amount:1}],n/2)})}function We(e,r){return z(e,n=>Se(n,[.5,.56],[.8,.12],.6,r))}var wr=[{label:"Units, in their seat\'s colour"},...pr.map(e=>Te(e,{type:e})),Te("carrying wood",{type:"worker",load:{wood:1}}),Te("rank 2 or 3",{rank:2}),{label:"Buildings"},...hr.map(e=>yr(e,e)),yr("unfinished","house",!0),{label:"Ground"},...ar.map(Zr),z("cliff or rim",()=>{},1),z("deep water",()=>{},2),z("out of sight",e=>Object.assign(e,{fillStyle:$e}).fillRect(.5,0,.5,1)),{label:"Signs"},z("striking",(e,r)=>{q(e,[Oe,[1,.1]],W(0),1/r),se(e,{type:"slinger",owner:0},[.35,.62],.2)}),Te("just hit",{},J),z("a death",e=>we(e,Oe,.22,J)),We("health",$.health),We("owner\'s control",$.control),We("building or training",$.work)];var Qr=40,en=100,br={legend:wr,size:({cols:e,rows:r})=>[e,r],place:([e,r])=>U({x:e,y:r}),draw:(e,r)=>gr(e,ke(r)),describe:(e,r)=>mr(e,ke(r)),focus(e){let{units:r,map:n}=ke(e),t=ie(r,n).flat(),i=t.map(a=>t.filter(l=>Be(l,a)<Qr)),[o]=i.sort((a,l)=>l.length-a.length),s=a=>o.reduce((l,c)=>l+c[a],0)/o.length;return o&&U({x:s("x"),y:s("y")})},measures({seats:e,units:r,map:n}){let t=r.filter(o=>!M(o,n)),i=o=>e.map((s,a)=>t.filter(l=>l.owner===a&&l.type==="worker"===o).length);return{strength:e.map(({score:o})=>o),soldiers:i(!1),workers:i(!0),food:e.map(({res:o})=>o.food),wood:e.map(({res:o})=>o.wood),stone:e.map(({res:o})=>o.stone)}},happenings({turn:e,seats:r,units:n,map:t}){let i=ie(n,t).length,o=r.filter(({out:s})=>s===e-1);return[...i?[{kind:"battle",weight:i/en}]:[],...o.map(()=>({kind:"raze",weight:1}))]}};function vr({forks:e},r){return e?.find(n=>r<n.tick)}var O=class extends Error{};var ae=typeof leitaiEngine>"u"?void 0:leitaiEngine.digest;function K(e,r){try{return JSON.parse(leitaiEngine.invoke(e,JSON.stringify(r)))}catch(n){let{payload:t,message:i}=n;throw new O(`The game cannot play this replay. ${t?.message??i}`)}}var rn=ArrayBuffer,x=Uint8Array,Pe=Uint16Array,nn=Int16Array;var _e=Int32Array,Ke=function(e,r,n){if(x.prototype.slice)return x.prototype.slice.call(e,r,n);(r==null||r<0)&&(r=0),(n==null||n>e.length)&&(n=e.length);var t=new x(n-r);return t.set(e.subarray(r,n)),t},ce=function(e,r,n,t){if(x.prototype.fill)return x.prototype.fill.call(e,r,n,t);for((n==null||n<0)&&(n=0),(t==null||t>e.length)&&(t=e.length);n<t;++n)e[n]=r;return e},tn=function(e,r,n,t){if(x.prototype.copyWithin)return x.prototype.copyWithin.call(e,r,n,t);for((n==null||n<0)&&(n=0),(t==null||t>e.length)&&(t=e.length);n<t;)e[r++]=e[n++]};var on=["invalid zstd data","window size too large (>2046MB)","invalid block type","FSE accuracy too high","match distance too far back","unexpected EOF"],T=function(e,r,n){var t=new Error(r||on[e]);if(t.code=e,Error.captureStackTrace&&Error.captureStackTrace(t,T),!n)throw t;return t},xr=function(e,r,n){for(var t=0,i=0;t<n;++t)i|=e[r++]<<(t<<3);return i},sn=function(e,r){return(e[r]|e[r+1]<<8|e[r+2]<<16|e[r+3]<<24)>>>0},an=function(e,r){var n=e[0]|e[1]<<8|e[2]<<16;if(n==3126568&&e[3]==253){var t=e[4],i=t>>5&1,o=t>>2&1,s=t&3,a=t>>6;t&8&&T(0);var l=6-i,c=s==3?4:s,f=xr(e,l,c);l+=c;var m=a?1<<a:i,d=xr(e,l,m)+(a==1&&256),g=d;if(!i){var b=1<<10+(e[5]>>3);g=b+(b>>3)*(e[5]&7)}g>2145386496&&T(1);var u=new x((r==1?d||g:r?0:g)+12);return u[0]=1,u[4]=4,u[8]=8,{b:l+m,y:0,l:0,d:f,w:r&&r!=1?r:u.subarray(12),e:g,o:new _e(u.buffer,0,3),u:d,c:o,m:Math.min(131072,g)}}else if((n>>4|e[3]<<20)==25481893)return sn(e,4)+8;T(0)},G=function(e){for(var r=0;1<<r<=e;++r);return r-1},ue=function(e,r,n){var t=(r<<3)+4,i=(e[r]&15)+5;i>n&&T(3);for(var o=1<<i,s=o,a=-1,l=-1,c=-1,f=o,m=new rn(512+(o<<2)),d=new nn(m,0,256),g=new Pe(m,0,256),b=new Pe(m,512,o),u=512+(o<<1),w=new x(m,u,o),y=new x(m,u+o);a<255&&s>0;){var k=G(s+1),R=t>>3,L=(1<<k+1)-1,S=(e[R]|e[R+1]<<8|e[R+2]<<16)>>(t&7)&L,p=(1<<k)-1,_=L-s-1,I=S&p;if(I<_?(t+=k,S=I):(t+=k+1,S>p&&(S-=_)),d[++a]=--S,S==-1?(s+=S,w[--f]=a):s-=S,!S)do{var B=t>>3;l=(e[B]|e[B+1]<<8)>>(t&7)&3,t+=2,a+=l}while(l==3)}(a>255||s)&&T(0);for(var C=0,D=(o>>1)+(o>>3)+3,j=o-1,A=0;A<=a;++A){var v=d[A];if(v<1){g[A]=-v;continue}for(c=0;c<v;++c){w[C]=A;do C=C+D&j;while(C>=f)}}for(C&&T(0),c=0;c<o;++c){var h=g[w[c]]++,E=y[c]=i-G(h);b[c]=(h<<E)-o}return[t+7>>3,{b:i,s:w,n:y,t:b}]},ln=function(e,r){var n=0,t=-1,i=new x(292),o=e[r],s=i.subarray(0,256),a=i.subarray(256,268),l=new Pe(i.buffer,268);if(o<128){var c=ue(e,r+1,6),f=c[0],m=c[1];r+=o;var d=f<<3,g=e[r];g||T(0);for(var b=0,u=0,w=m.b,y=w,k=(++r<<3)-8+G(g);k-=w,!(k<d);){var R=k>>3;if(b+=(e[R]|e[R+1]<<8)>>(k&7)&(1<<w)-1,s[++t]=m.s[b],k-=y,k<d)break;R=k>>3,u+=(e[R]|e[R+1]<<8)>>(k&7)&(1<<y)-1,s[++t]=m.s[u],w=m.n[b],b=m.t[b],y=m.n[u],u=m.t[u]}++t>255&&T(0)}else{for(t=o-127;n<t;n+=2){var L=e[++r];s[n]=L>>4,s[n+1]=L&15}++r}var S=0;for(n=0;n<t;++n){var p=s[n];p>11&&T(0),S+=p&&1<<p-1}var _=G(S)+1,I=1<<_,B=I-S;for(B&B-1&&T(0),s[t++]=G(B)+1,n=0;n<t;++n){var p=s[n];++a[s[n]=p&&_+1-p]}var C=new x(I<<1),D=C.subarray(0,I),j=C.subarray(I);for(l[_]=0,n=_;n>0;--n){var A=l[n];ce(j,n,A,l[n-1]=A+a[n]*(1<<_-n))}for(l[0]!=I&&T(0),n=0;n<t;++n){var v=s[n];if(v){var h=l[v];ce(D,n,h,l[v]=h+(1<<_-v))}}return[r,{n:j,b:_,s:D}]},cn=ue(new x([81,16,99,140,49,198,24,99,12,33,196,24,99,102,102,134,70,146,4]),0,6)[1],un=ue(new x([33,20,196,24,99,140,33,132,16,66,8,33,132,16,66,8,33,68,68,68,68,68,68,68,68,36,9]),0,6)[1],fn=ue(new x([32,132,16,66,102,70,68,68,68,68,36,73,2]),0,5)[1],kr=function(e,r){for(var n=e.length,t=new _e(n),i=0;i<n;++i)t[i]=r,r+=1<<e[i];return t},Ge=new x(new _e([0,0,0,0,16843009,50528770,134678020,202050057,269422093]).buffer,0,36),mn=kr(Ge,0),Ye=new x(new _e([0,0,0,0,0,0,0,0,16843009,50528770,117769220,185207048,252579084,16]).buffer,0,53),dn=kr(Ye,3),le=function(e,r,n){var t=e.length,i=r.length,o=e[t-1],s=(1<<n.b)-1,a=-n.b;o||T(0);for(var l=0,c=n.b,f=(t<<3)-8+G(o)-c,m=-1;f>a&&m<i;){var d=f>>3,g=(e[d]|e[d+1]<<8|e[d+2]<<16)>>(f&7);l=(l<<c|g)&s,r[++m]=n.s[l],f-=c=n.n[l]}(f!=a||m+1!=i)&&T(0)},pn=function(e,r,n){var t=6,i=r.length,o=i+3>>2,s=o<<1,a=o+s;le(e.subarray(t,t+=e[0]|e[1]<<8),r.subarray(0,o),n),le(e.subarray(t,t+=e[2]|e[3]<<8),r.subarray(o,s),n),le(e.subarray(t,t+=e[4]|e[5]<<8),r.subarray(s,a),n),le(e.subarray(t),r.subarray(a),n)},hn=function(e,r,n){var t,i=r.b,o=e[i],s=o>>1&3;r.l=o&1;var a=o>>3|e[i+1]<<5|e[i+2]<<13,l=(i+=3)+a;if(s==1)return i>=e.length?void 0:(r.b=i+1,n?(ce(n,e[i],r.y,r.y+=a),n):ce(new x(a),e[i]));if(!(l>e.length)){if(s==0)return r.b=l,n?(n.set(e.subarray(i,l),r.y),r.y+=a,n):Ke(e,i,l);if(s==2){var c=e[i],f=c&3,m=c>>2&3,d=c>>4,g=0,b=0;f<2?m&1?d|=e[++i]<<4|(m&2&&e[++i]<<12):d=c>>3:(b=m,m<2?(d|=(e[++i]&63)<<4,g=e[i]>>6|e[++i]<<2):m==2?(d|=e[++i]<<4|(e[++i]&3)<<12,g=e[i]>>2|e[++i]<<6):(d|=e[++i]<<4|(e[++i]&63)<<12,g=e[i]>>6|e[++i]<<2|e[++i]<<10)),++i;var u=n?n.subarray(r.y,r.y+r.m):new x(r.m),w=u.length-d;if(f==0)u.set(e.subarray(i,i+=d),w);else if(f==1)ce(u,e[i++],w);else{var y=r.h;if(f==2){var k=ln(e,i);g+=i-(i=k[0]),r.h=y=k[1]}else y||T(0);(b?pn:le)(e.subarray(i,i+=g),u.subarray(w),y)}var R=e[i++];if(R){R==255?R=(e[i++]|e[i++]<<8)+32512:R>127&&(R=R-128<<8|e[i++]);var L=e[i++];L&3&&T(0);for(var S=[un,fn,cn],p=2;p>-1;--p){var _=L>>(p<<1)+2&3;if(_==1){var I=new x([0,0,e[i++]]);S[p]={s:I.subarray(2,3),n:I.subarray(0,1),t:new Pe(I.buffer,0,1),b:0}}else _==2?(t=ue(e,i,9-(p&1)),i=t[0],S[p]=t[1]):_==3&&(r.t||T(0),S[p]=r.t[p])}var B=r.t=S,C=B[0],D=B[1],j=B[2],A=e[l-1];A||T(0);var v=(l<<3)-8+G(A)-j.b,h=v>>3,E=0,de=(e[h]|e[h+1]<<8)>>(v&7)&(1<<j.b)-1;h=(v-=D.b)>>3;var pe=(e[h]|e[h+1]<<8)>>(v&7)&(1<<D.b)-1;h=(v-=C.b)>>3;var he=(e[h]|e[h+1]<<8)>>(v&7)&(1<<C.b)-1;for(++R;--R;){var Ae=j.s[de],Ze=j.n[de],Le=C.s[he],Qe=C.n[he],er=D.s[pe],rr=D.n[pe];h=(v-=er)>>3;var nr=1<<er,H=nr+((e[h]|e[h+1]<<8|e[h+2]<<16|e[h+3]<<24)>>>(v&7)&nr-1);h=(v-=Ye[Le])>>3;var ee=dn[Le]+((e[h]|e[h+1]<<8|e[h+2]<<16)>>(v&7)&(1<<Ye[Le])-1);h=(v-=Ge[Ae])>>3;var ge=mn[Ae]+((e[h]|e[h+1]<<8|e[h+2]<<16)>>(v&7)&(1<<Ge[Ae])-1);if(h=(v-=Ze)>>3,de=j.t[de]+((e[h]|e[h+1]<<8)>>(v&7)&(1<<Ze)-1),h=(v-=Qe)>>3,he=C.t[he]+((e[h]|e[h+1]<<8)>>(v&7)&(1<<Qe)-1),h=(v-=rr)>>3,pe=D.t[pe]+((e[h]|e[h+1]<<8)>>(v&7)&(1<<rr)-1),H>3)r.o[2]=r.o[1],r.o[1]=r.o[0],r.o[0]=H-=3;else{var ye=H-(ge!=0);ye?(H=ye==3?r.o[0]-1:r.o[ye],ye>1&&(r.o[2]=r.o[1]),r.o[1]=r.o[0],r.o[0]=H):H=r.o[0]}for(var p=0;p<ge;++p)u[E+p]=u[w+p];E+=ge,w+=ge;var re=E-H;if(re<0){var ne=-re,Vr=r.e+re;ne>ee&&(ne=ee);for(var p=0;p<ne;++p)u[E+p]=r.w[Vr+p];E+=ne,ee-=ne,re=0}for(var p=0;p<ee;++p)u[E+p]=u[re+p];E+=ee}if(E!=w)for(;w<u.length;)u[E++]=u[w++];else E=u.length;n?r.y+=E:u=Ke(u,0,E)}else if(n){if(r.y+=d,w)for(var p=0;p<d;++p)u[p]=u[w+p]}else w&&(u=Ke(u,w));return r.b=l,u}T(2)}},gn=function(e,r){if(e.length==1)return e[0];for(var n=new x(r),t=0,i=0;t<e.length;++t){var o=e[t];n.set(o,i),i+=o.length}return n};function Rr(e,r){for(var n=[],t=+!r,i=0,o=0;e.length;){var s=an(e,t||r);if(typeof s=="object"){for(t?(r=null,s.w.length==s.u&&(n.push(r=s.w),o+=s.u)):(n.push(r),s.e=0);!s.l;){var a=hn(e,s,r);a||T(5),r?s.e=s.y:(n.push(a),o+=a.length,tn(s.w,0,a.length),s.w.set(a,s.w.length-a.length))}i=s.b+s.c*4}else i=s;e=e.subarray(i)}return gn(n,o)}var qe=100,yn=3,wn="\\0\\0",Ce=class{constructor(r){this.replay=r}replay;#e=new Map;frame(r){return this.#r(r,0)}view(r,n){return n>this.replay.deltas.length?void 0:this.#r(n,r+1)}#r(r,n){try{let t=this.#n(r).split("	")[n];return t?JSON.parse(t):void 0}catch{throw new O(`The recording of turn ${r} is damaged. Fetch the replay again.`)}}#n(r){let n=r-r%qe,t=this.#e.get(n);t?.[r-n]===void 0&&(t=this.#t(n)),this.#e.delete(n),this.#e.set(n,t);for(let i of[...this.#e.keys()].slice(0,-yn))this.#e.delete(i);return t[r-n]}#t(r){let{outside:n,deltas:t}=this.replay,i=t.slice(Math.max(0,r-1),r+qe-1),o=r?i:[n?.start,...i],s=o.map(({zstd:l})=>atob(l)).join("")+(o.length<qe?wn:""),a=Rr(Uint8Array.from(s,l=>l.charCodeAt(0)));return new TextDecoder().decode(a).split(`\n`).slice(0,-1)}};var N=40,bn=100,vn=12,Ee=class{constructor(r){this.replay=r;r.outside&&(this.recording=new Ce(r))}replay;#e=new Map;#r=new Map;#n;recording;around(r){let n=[r,r-1,r-2,r-3].filter(o=>o>=0),t=n.findLast(o=>!this.#r.has(o));if(t!==void 0){let o=this.#r.has(t-1),s=Math.min(r+(o?vn:0),this.replay.deltas.length);for(let[a,l]of this.range(t,s).entries())this.#r.set(t+a,l)}let i=n.map(o=>this.#r.get(o));for(let o of[...this.#r.keys()].slice(0,-bn))this.#r.delete(o);return i}range(r,n){if(this.replay.decoded)return this.replay.decoded.frames.slice(r,n+1);let{recording:t}=this;if(t)return Array.from({length:n-r+1},(o,s)=>t.frame(r+s));for(let o=N;o<r&&this.#n;o+=N)this.#e.has(o)||this.#t(o,o);let i=[];for(;r+i.length<=n;)i.push(...this.#t(r+i.length,n));return i}state(r){let n={...this.#i(r,r),turn:r};return K("replay-decode",n).wave_state}#t(r,n){let t=K("replay-decode",{...this.#i(r,n),from:r,to:n});if(!t.frames?.length)throw new O(`The game gives no frame for turn ${r}.`);return t.checkpoint&&(this.#n=[t.to,t.checkpoint],t.to%N===0&&this.#e.set(t.to,t.checkpoint)),t.frames}#i(r,n){let t=r-r%N;for(;t>0&&!this.#e.has(t);)t-=N;let i=this.#e.get(t);this.#n&&t<this.#n[0]&&this.#n[0]<=r&&([t,i]=this.#n);let{deltas:o,ticks:s,private:a,...l}=this.replay;return{payload:{...l,deltas:o.slice(t,n)},checkpoint:i}}};var xn="leitai-replay/1",Sr="This is not a Leitai replay. Open a file that `leitai play` wrote.",Tr="This replay is cut short or damaged. Fetch it again.";async function Or(e){let r=await Cr(e);if(!String(r?.format).startsWith("leitai-replay/")||!r)throw new O(Sr);if(r.format!==xn)throw new O("This replay needs a newer viewer.");if(ae?r.engine_digest!==ae:!r.decoded&&!r.outside){let l=String(r.engine_digest).slice(0,19);throw new O(`This replay is of another game or version (engine ${l}\\u2026), which this viewer would draw wrongly. Open it with \\`leitai view\\`.`)}let{seats:n,deltas:t,ticks:i,map:o,turns:s=0}=r;if(!([n,t,i].every(Array.isArray)&&i.every(Array.isArray))||!o||!n.every(Boolean)||Math.min(t.length,i.length)<s)throw new O(Tr);return r}async function Pr(e){let r=await Cr(e),n=r?.map??r;if(!n?.players||!ae)throw new O("This is not a board that can be drawn.");return{game:"",engine_digest:ae,seed:0,map:n,...{seats:[],deltas:[],ticks:[],turns:0}}}function _r(e,r){let{deltas:n=[],ticks:t=[],private:i=[],...o}=JSON.parse(r);e.deltas=e.deltas.concat(n),e.ticks=e.ticks.concat(t);for(let[s,{notes:a}]of i.entries())Object.assign(e.private?.[s]?.notes??{},a);Object.assign(e,o)}async function Cr(e){if(!(e instanceof Blob||e instanceof ArrayBuffer||ArrayBuffer.isView(e))&&typeof e!="string")return e;let n=new Blob([e]),t=await n.slice(0,200).text(),i=t.startsWith("");try{let o=new DecompressionStream("gzip");return await new Response(i?n.stream().pipeThrough(o):n).json()}catch{throw new O(i||t.includes("leitai-replay/")?Tr:Sr)}}function Er(e,r,n,t){let{ticks:i,settings:o}=e,s=[];if(!o?.orders?.refusals)return s;let a=i.findIndex((c,f)=>f>t&&c[n]);if(a<0){let c=Math.ceil((o.tick_ms??0)/o.step_ms)||1;a=Math.min(i.length,t+c)}let l=Fr(e,n,t);for(let c=t;c<a;c++)for(let f of Ur(e,r,n,c)){let{index:m,reason:d,...g}=f,b=typeof m=="number"?{order:l[m]}:{failedTick:c};s.push({reason:String(d),order:g,actor:Je(e,f),...b})}return s}var Ue=class{constructor(r,n){this.replay=r;this.views=n;this.#r=r.seats.map(()=>new Map)}replay;views;#e=0;#r;next(r){let n=Math.min(this.#e+r,this.replay.ticks.length);if(this.#e>=n||!this.replay.settings?.orders?.refusals)return;let t=[];for(;this.#e<n;this.#e++)for(let i of this.#r.keys())t.push(...this.#n(i,this.#e));return t}#n(r,n){let[t,i]=[this.replay,this.#r[r]],o=Ur(t,this.views,r,n);for(let[s,a]of Fr(t,r,n).entries())o.some(l=>l.index===s)||i.set(Je(t,a),{givenTick:n,order:a});return o.flatMap(s=>{let a=Je(t,s),l=typeof s.index!="number"&&i.get(a);return l?{seat:r,actor:a,reason:String(s.reason),failedTick:n,...l}:[]})}};function Ur({settings:e},r,n,t){let i=Object(r.of(n,t+1))[e?.orders?.refusals??""];return Array.isArray(i)?i.map(Object):[]}function Fr({ticks:e},r,n){let t=e[n][r]?.action;return Array.isArray(t)?t:[]}function Je({settings:e},r){return Object(r)[e?.orders?.actor??""]}var kn=4,X=class{constructor(r,n){this.replay=r;this.frames=n}replay;frames;#e=Number.POSITIVE_INFINITY;#r="";#n;of(r,n){if(this.replay.decoded)return this.replay.decoded.views[n]?.[r];if(this.frames.recording)return this.frames.recording.view(r,n);if(this.#n?.tick!==n){this.#t(n);let{views:t}=K("observe",{wave_state:this.#r});this.#n={tick:n,views:t}}return this.#n.views.find(t=>t.seat===r)?.view}#t(r){for((r<this.#e||r>this.#e+kn)&&this.#i(r);this.#e<r;this.#e++){let n=this.replay.ticks[this.#e].flatMap((t,i)=>t?.action_digest?[{m:0,seat:i,action:t.action}]:[]);this.#r=K("step",{wave_state:this.#r,actions:n}).wave_state}}#i(r){let n=r>0&&this.frames.state(r-1);if(n)[this.#e,this.#r]=[r-1,n];else if(r<this.#e){let{seed:t,map:i,max_turns:o,seat_options:s}=this.replay,a={seeds:[t],map:i,max_turns:o,seat_options:s};[this.#e,this.#r]=[0,K("worldgen",a).wave_state]}}};var Rn=N/2,Sn=8,Fe=class{constructor(r,n,t){this.replay=r;this.frames=n;this.painter=t}replay;frames;painter;#e=0;#r=0;#n;findFailures(){this.#n??=new Ue(this.replay,new X(this.replay,this.frames))}next(){let r=this.replay.deltas.length;if(this.#e<=r){let o=this.#e;return this.#e+=N,this.#i(o,this.frames.range(o,o),[])}if(this.#r>r){let o=this.#n?.next(Sn);return o&&{...this.#i(r,[],[]),failures:o}}let n=this.#r,t=this.frames.range(n,Math.min(n+Rn-1,r));this.#r+=t.length;let i=t.flatMap((o,s)=>this.#t(o,n+s));return this.#i(n,t,i)}#t(r,n){let t=(this.painter.happenings?.(r)??[]).map(o=>({...o,turn:n})),i=this.replay.ticks[n-1]?.filter(o=>o?.strike).length;return i?[{kind:"strike",turn:n-1,weight:i},...t]:t}#i(r,n,t){return{samples:n.map((o,s)=>({turn:r+s,measures:this.painter.measures?.(o)??{}})),markers:t,done:this.#r/(this.replay.deltas.length+1)}}};var Tn=864e8,Ie=class{constructor(r){this.replay=r;this.#e=r.seats.map(()=>({turns:0,sumUs:0,slowestUs:0,slowestTick:0})),this.#r=r.seats.map(()=>[]),this.update()}replay;#e;#r;#n=[];#t=0;update(){for(;this.#t<this.replay.ticks.length;this.#t++){let r=this.#t;this.replay.ticks[r].some(Boolean)&&this.#n.push(r);for(let n=0;n<this.#e.length;n++)this.#a(n,r)}}totals(){return this.#e.some(({sumUs:r})=>r>0)?this.#e:void 0}at(r){let n=Mr(this.#n,r,t=>t)??-1;return this.#r.map((t,i)=>({timeUs:this.timeUs(i,n),strike:this.replay.ticks[n]?.[i]?.strike??null,bankUs:this.#o(i,r),limitUs:this.#s(i,n)}))}timeUs(r,n){let{settings:t,seats:i,ticks:o}=this.replay,s=o[n]?.[r]?.time_us;if(typeof s!="number"||n<(t?.opening_ticks??0))return;let a=i[r].forfeit_tick??Number.POSITIVE_INFINITY;return n<a||n===a&&s>0?s:void 0}get#i(){return(this.replay.settings?.time_bank_ms??0)*1e3}#s(r,n){let{settings:t,seats:i}=this.replay;if(!(i[r].human&&!t?.times_humans))return(t?.turn_ms??0)*1e3||this.#o(r,n-1)}#o(r,n){return Mr(this.#r[r],n,t=>t.tick)?.bankUs??this.#i}#a(r,n){this.#l(r,n);let t=this.timeUs(r,n);if(t===void 0)return;let i=this.#e[r];(!i.turns||t>i.slowestUs)&&(i.slowestUs=t,i.slowestTick=n),i.turns++,i.sumUs+=t}#l(r,n){let{settings:t,seats:i}=vr(this.replay,n)??this.replay,o=this.replay.ticks[n][r],s=this.replay.seats[r].forfeit_tick??Number.POSITIVE_INFINITY;if(!t||n<(t.opening_ticks??0)||n>s)return;let a=this.#o(r,n),l=a;if(Ir(t)!==Ir(this.replay.settings))l=this.#i;else if(o&&(t.times_humans||!i[r]?.human)){let c=a-Math.max(0,(o.time_us??0)-t.turn_ms*1e3);l=c>0?Math.min(c+(t.increment_ms??0)*1e3,Tn):0}l!==a&&this.#r[r].push({tick:n,bankUs:l})}};function Ir(e){return e?.turn_ms===0?`${e.time_bank_ms}+${e.increment_ms}`:""}function Mr(e,r,n){let[t,i]=[0,e.length];for(;t<i;){let o=t+i>>1;n(e[o])<=r?t=o+1:i=o}return e[t-1]}var P,Z,Xe,fe,Q,me,Ar,Lr={async open(e,r){return P=await(r?Pr:Or)(e),Z=new Ee(P),Xe=new X(P,Z),fe=new Ie(P),Z.around(0),Br()},extend(e){return _r(P,e),fe.update(),Q=void 0,Br()},moment(e,r){let n=r===void 0?-1:On(r,e),t=r!==void 0&&P.ticks[n]?.[r],i=t?n:e,o=t?n:Pn(e),s=P.seats.map((f,m)=>t&&m!==r?void 0:P.private?.[m]?.notes?.[o]),[a]=Z.around(e),l=fe.at(e),c={turn:e,frame:a,frames:Z.around(i),notes:s,notesTick:o,times:l};if(!t)return c;if(Q?.seat!==r||Q.tick!==n){let[f,m]=[Xe.of(r,n),fe.timeUs(r,n)],d=Er(P,Xe,r,n);Q={seat:r,tick:n,view:f,record:t,timeUs:m,refusals:d}}return me?.findFailures(),{...c,eye:Q}},survey(){me??=new Fe(P,Z,br),Q&&me.findFailures()}};function On(e,r){let n=Math.min(r,P.seats[e].forfeit_tick??r);return P.ticks.findLastIndex((t,i)=>i<=n&&t[e])}function Pn(e){return P.ticks.findLastIndex((r,n)=>n<=e&&r.some(Boolean))}function Br(){let{deltas:e,ticks:r,private:n,decoded:t,...i}=P,o=P.reason===void 0;return{...i,lastTurn:e.length,isLive:o,timeTotals:fe.totals()}}function Me(e){postMessage(e)}function Dr(e){return e instanceof O?e.message:`This replay cannot be shown (${e}).`}function jr(e){clearTimeout(Ar),Ar=setTimeout(()=>{try{let r=me?.next();if(!r)return;Me({findings:r}),jr(0)}catch(r){me=void 0,Me({problem:Dr(r)})}},e)}self.onmessage=async({data:{id:e,name:r,values:n}})=>{try{Me({id:e,result:await Reflect.apply(Lr[r],Lr,n)})}catch(t){Me({id:e,problem:Dr(t)})}jr(10)};})();\n/*! Includes fzstd. Copyright (c) 2020 Arjun Barrett, under the MIT License. */\n';var Q=class{constructor(e,n){this.onProblem=n;let r=new Blob(["",_t],{type:"text/javascript"}),i=URL.createObjectURL(r);this.#e=new Worker(i),this.#e.onmessage=({data:o})=>{if(!e.aborted){if("problem"in o)return n(o.problem);if("findings"in o)return this.onFindings(o.findings);this.#n.get(o.id)?.(o.result),this.#n.delete(o.id)}},this.#e.onerror=()=>n("This browser, or this page, cannot run the game."),e.addEventListener("abort",()=>{this.close(),URL.revokeObjectURL(i)})}onProblem;onFindings=()=>{};#e;#n=new Map;#t=0;call(e,...n){return new Promise(r=>{this.#n.set(++this.#t,r);try{this.#e.postMessage({id:this.#t,name:e,values:n})}catch{this.onProblem("Give the viewer a replay as a value, as JSON text or as a Blob.")}})}close(){this.#e.terminate()}};var Me=`/* Every rule is under the root's class. A host page sets the --leitai- variables. */
.leitai-viewer {
  --lv-background: var(--leitai-background, light-dark(#fff, #1b2028));
  --lv-text: var(--leitai-text, light-dark(#1b2028, #e7ebf0));
  --lv-muted: var(--leitai-muted, light-dark(#59636f, #9ba6b4));
  --lv-border: var(--leitai-border, light-dark(#d5dae1, #363e4a));
  --lv-accent: var(--leitai-accent, light-dark(#0b62b0, #6cb8f0));
  --lv-caution: light-dark(#9a6700, #e3b341);
  --lv-warning: light-dark(#b3360b, #ff9b7d);
  --lv-board: #12161c;
  box-sizing: border-box;
  contain: inline-size;
  container-type: inline-size;
  width: 100%;
  height: 100%;
  overflow: auto;
  color-scheme: light dark;
  color: var(--lv-text);
  background: var(--lv-background);
  font: 14px / 1.4 var(--leitai-font, system-ui, sans-serif);
  font-variant-numeric: tabular-nums;
  text-align: start;
  outline: none;

  &[data-theme="light"] {
    color-scheme: light;
  }
  &[data-theme="dark"] {
    color-scheme: dark;
  }
  :where(div, span, p, pre, button, select, input, canvas, details, summary, kbd),
  :where(table, caption, tr, th, td) {
    all: revert;
    box-sizing: border-box;
    min-width: 0;
  }
  :where([hidden]) {
    display: none;
  }
  :focus-visible {
    outline: 2px solid var(--lv-accent);
    outline-offset: -2px;
  }
  pre {
    margin: 0;
    font:
      12px / 1.4 ui-monospace,
      monospace;
    white-space: pre-wrap;
    word-break: break-all;
  }
  /* A painter's own text may be a board, whose lines must touch. */
  pre.lv-painted {
    font-size: clamp(10px, 2.4cqw, 17px);
    line-height: 1.2;
    word-break: normal;
    overflow-wrap: anywhere;
  }
  .lv-message {
    margin: 0;
    padding: 1.5em;
    overflow-wrap: anywhere;
  }

  .lv-main {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  /* With the side panel below, the board gives way so that the controls stay on the screen. */
  .lv-stage {
    height: 100%;
  }
  .lv-stage > .lv-main {
    height: auto;
    max-height: 100%;
  }
  .lv-side {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 12px;
    border-top: 1px solid var(--lv-border);
  }
  @container (min-width: 600px) {
    .lv-stage {
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) min(330px, 42%);
    }
    .lv-side {
      contain: size;
      overflow-y: auto;
      border-top: 0;
      border-left: 1px solid var(--lv-border);
    }
  }
  /* On a small screen, the chosen seat's turn comes before the graph and the times. */
  @media (max-width: 599px), (max-height: 599px) {
    .lv-side:has(.lv-action) > :is(.lv-graph, .lv-times, .lv-whatif) {
      order: 1;
    }
  }

  .lv-board {
    position: relative;
    flex: 1 1 auto;
    width: 100%;
    min-height: 0;
    max-height: calc(100dvh - 70px);
    color: #e7ebf0;
    background: var(--lv-board);
  }
  & > .lv-board {
    height: 100%;
    max-height: 100vh;
  }
  .lv-canvas,
  .lv-text {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .lv-text {
    padding: 12px;
    overflow: auto;
  }
  .lv-tip,
  .lv-help {
    position: absolute;
    left: 8px;
    max-width: calc(100% - 16px);
    max-height: calc(100% - 16px);
    padding: 4px 8px;
    border-radius: 4px;
    background: #000c;
    font-size: 12px;
    white-space: pre-wrap;
  }
  .lv-tip {
    top: 8px;
    pointer-events: none;
    &:empty {
      display: none;
    }
  }
  .lv-help {
    bottom: 8px;
    width: 46em;
    overflow: auto;
    background: #000e;
    & > .lv-button {
      position: sticky;
      top: 0;
      float: right;
      background: #333;
    }
  }
  .lv-key {
    display: flex;
  }
  .lv-part {
    margin-block: 8px;
  }
  kbd {
    flex: 0 0 6.5em;
    font: inherit;
    font-weight: 600;
  }

  .lv-strip {
    display: flex;
    flex: none;
    border-top: 1px solid #363e4a;
    color: #e7ebf0;
    background: var(--lv-board);
  }
  .lv-zoom {
    display: flex;
    flex: none;
    margin-left: 6px;
    border-left: 1px solid #363e4a;
  }
  .lv-timeline {
    position: relative;
    flex: 1;
    height: 30px;
  }
  .lv-forfeits .lv-button {
    position: absolute;
    top: 0;
    left: clamp(0px, 100% * (var(--turn) - var(--first)) / var(--turns) - 7px, 100% - 14px);
    width: 14px;
    min-width: 0;
    height: 14px;
    padding: 0;
    border: 1px solid #ff5c5c;
    border-radius: 3px;
    color: var(--lv-board);
    font-size: 12px;
    font-weight: 800;
    line-height: 1;
  }
  .lv-slider {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    appearance: none;
    background: none;
    cursor: pointer;
    &::-webkit-slider-thumb {
      width: 4px;
      height: 29px;
      appearance: none;
      background: #fff;
    }
    &::-moz-range-thumb {
      width: 4px;
      height: 29px;
      border: 0;
      border-radius: 0;
      background: #fff;
    }
  }
  .lv-controls {
    display: flex;
    align-items: center;
    padding: 4px;
  }
  .lv-clock {
    flex: 1;
    padding: 0 6px;
    color: var(--lv-muted);
    font-size: 13px;
    line-height: 1.1;
  }
  .lv-button,
  .lv-seat {
    border: 0;
    border-radius: 6px;
    color: inherit;
    background: none;
    font: inherit;
    &:is(button, select) {
      cursor: pointer;
    }
    &:is(button, select):hover {
      background: #8883;
    }
    &[aria-pressed="true"] {
      background: #8883;
      box-shadow: inset 0 0 0 1px var(--lv-accent);
    }
  }
  .lv-button {
    display: inline-grid;
    flex: none;
    place-items: center;
    min-width: 30px;
    height: 30px;
    padding: 0 6px;
  }
  option {
    color: var(--lv-text);
    background: var(--lv-background);
  }
  svg {
    width: 16px;
    height: 16px;
    fill: currentColor;
    fill-rule: evenodd;
  }

  .lv-seats {
    display: flex;
    flex-wrap: wrap;
  }
  .lv-seat {
    display: flex;
    align-items: center;
    gap: 0 6px;
    max-width: 100%;
    padding: 4px 6px;
    text-align: start;
  }
  .lv-name {
    max-width: 14em;
    overflow: hidden;
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .lv-numbers,
  .lv-hint {
    margin: 0;
    color: var(--lv-muted);
    font-size: 12px;
  }
  .lv-result {
    color: var(--lv-accent);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .lv-side .lv-seat {
    flex-wrap: wrap;
    width: 100%;
    .lv-numbers {
      margin-left: auto;
    }
  }
  .lv-swatch {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 18px;
    height: 18px;
    border-radius: 4px;
    background: var(--lv-board);
    & > * {
      width: 10px;
      height: 10px;
      background: currentColor;
    }
  }
  .lv-circle {
    border-radius: 50%;
  }
  .lv-diamond {
    transform: rotate(45deg) scale(0.9);
  }
  .lv-triangle {
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
  }

  .lv-times {
    width: 100%;
    border-spacing: 0;
    font: inherit;
    font-size: 12px;
    white-space: nowrap;
    caption {
      text-align: start;
      white-space: normal;
    }
    .lv-heading {
      font-size: 14px;
    }
    th,
    td {
      padding: 1px 0 1px 6px;
      font-weight: normal;
      text-align: end;
    }
    th:first-child {
      width: 3em;
      padding-left: 0;
      text-align: start;
    }
    /* Fixed, so that the bars keep their length as the figures change. */
    td:nth-child(n + 3) {
      width: 4.2em;
    }
    [data-state="over"] {
      --lv-accent: var(--lv-caution);
    }
    [data-state="timeout"] {
      --lv-accent: var(--lv-warning);
    }
    :is([data-state="over"], [data-state="timeout"]) td:nth-child(3) {
      color: var(--lv-accent);
      font-weight: 600;
    }
  }
  .lv-who {
    display: flex;
    align-items: center;
    gap: 6px;
    color: var(--lv-muted);
  }
  .lv-bar {
    contain: strict;
    height: 12px;
    border-radius: 2px;
    background: var(--lv-border);
  }
  .lv-used {
    height: 100%;
    color: var(--lv-background);
    background: var(--lv-accent);
    font-size: 10px;
    line-height: 12px;
    text-align: center;
  }
  .lv-link {
    padding: 0;
    border: 0;
    color: inherit;
    background: none;
    font: inherit;
    &:enabled {
      text-decoration: underline dotted;
      cursor: pointer;
    }
  }

  .lv-graph {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 4px;
  }
  .lv-main > .lv-graph {
    flex: 1;
  }
  .lv-plot {
    position: relative;
    flex: 1 0 110px;
    overflow: hidden;
    border-radius: 6px;
    cursor: pointer;
  }
  .lv-tabs {
    font-size: 12px;
  }
  .lv-inspector,
  .lv-facts {
    display: grid;
    gap: 6px;
  }
  .lv-facts:empty {
    display: none;
  }
  .lv-action,
  .lv-refused,
  .lv-note > :last-child {
    flex: 1;
    max-height: min(14em, 35vh);
    overflow-y: auto;
  }
  .lv-heading {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .lv-fact,
  .lv-note {
    display: flex;
    gap: 8px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .lv-fact > .lv-hint {
    flex: 0 0 4.2em;
    line-height: 1.6;
  }
  .lv-forked {
    padding-left: 8px;
    border-left: 3px solid #5fd6a4;
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .lv-whatif {
    .lv-title {
      display: flex;
      align-items: center;
      justify-content: space-between;
      height: 30px;
    }
    .lv-button {
      color: var(--lv-accent);
      font-size: 12px;
      &[hidden] {
        display: none;
      }
    }
  }
  .lv-whatif .lv-command {
    margin-bottom: 4px;
    padding: 6px 8px;
    border-radius: 6px;
    background: #8882;
    overflow-wrap: anywhere;
    word-break: normal;
    user-select: all;
  }
  .lv-warning {
    color: var(--lv-warning);
  }
  summary {
    cursor: pointer;
  }
}
`;function Te(t,e,n,r){if(!t?.append)throw new TypeError("Give the viewer an element to go into.");let i=new AbortController,o=u("style","",Me),a=u("div","",o,u("p","message","Loading\u2026"));a.className="leitai-viewer",a.dataset.tier=n.kind,(n.theme==="light"||n.theme==="dark")&&(a.dataset.theme=n.theme),t.append(a);let l=m=>{i.abort(),y(a,o,Object.assign(u("p","message",m),{role:"alert"})),a.dataset.tier="message"},s=new Q(i.signal,l),c=new ke(n.onHelp),d=s.call("open",e,n.kind==="map").then(m=>{let g=n.kind==="thumb",h=n.turn??(g?m.lastTurn:void 0),p={loops:n.kind==="tile",turnsPerSecond:x.turnsPerSecond??10},b=new Se(s,m,{...n,turn:h,...p},i.signal);y(a,o,...r({root:a,source:s,playback:b,help:c,life:i.signal}));let v;return b.on("moment",()=>{v!==(b.seat??null)&&(v=b.seat??null,n.onSeat?.(v))}),b.on("moment",()=>{let{turn:k,frame:M}=b.moment??{};a.dataset.turn===`${k}`||k===void 0||(a.dataset.turn=`${k}`,n.onTurn?.(k,M))}),g||n.kind==="map"?b.on("moment",()=>s.close()):(n.autoplay??p.loops)&&b.play(),b});d.catch(m=>l(`This replay cannot be shown (${m}).`));let f=m=>{d.then(m,()=>{})};return{ready:new Promise(m=>{f(g=>g.on("moment",()=>m(!0))),i.signal.addEventListener("abort",()=>m(!1)),i.signal.aborted&&m(!1)}),seek:m=>f(g=>g.seek(m)),play:()=>f(m=>m.play()),pause:()=>f(m=>m.step(0)),closeHelp:()=>c.toggle(!1),extend:m=>f(async g=>g.grow(await s.call("extend",m))),destroy(){i.abort(),a.remove()}}}function jt({forks:t},e){return t?.find(n=>e<n.tick)}var $n="\u2013";function It(t,e){let{settings:n}=t.outline;if(!(n?.turn_ms||n?.time_bank_ms))return;let r=!!n.time_bank_ms,i=u("tr","",le("seat","The seat's number"),Object.assign(le("this turn","The time of this turn, against the limit"),{colSpan:2}),r&&le("bank","What is left of the time bank after this turn"),le("mean","The mean time of a turn, over the whole match"),le("slowest","The slowest turn of the whole match")),o=t.outline.seats.map((l,s)=>_n(t,s,e(s),r)),a=u("table","times",An(n),i,...o);return t.on("moment state",()=>{a.hidden=!t.outline.timeTotals}),a.hidden=!0,a}function An(t){let{turn_ms:e,time_bank_ms:n=0,increment_ms:r=0,meter:i}=t,o=u("span","heading",i?"Metered time":"Time");i&&(o.title="Counted from the instructions that each bot ran");let a=e?`limit ${e.toLocaleString("en")} a turn`:`time control ${n/1e3}+${r/1e3} s`;return u("caption","",o,u("span","hint",` in ms \xB7 ${a}`))}function le(t,e){return Object.assign(u("th","hint",t),{title:e,scope:"col"})}function _n(t,e,n,r){let i=g=>u("td","",g),o=u("th","",u("span","who",K(e),`${e}`));Object.assign(o,{title:n,ariaLabel:n,scope:"row"});let a=u("div","used"),l=Object.assign(u("button","link"),{type:"button"}),[s,c,d]=[i(),i(),i()],f=i(u("div","bar",a)),m=u("tr","",o,f,s,r&&c,d,i(l));return t.on("moment",()=>{let{timeUs:g,strike:h,bankUs:p,limitUs:b}=t.moment.times[e],v=b?(g??0)/b:0;a.style.width=g===void 0?"0":`max(2px, ${Math.min(1,v)*100}%)`,m.dataset.state=h==="timeout"?"timeout":v>1?"over":"",y(a,h==="timeout"&&"timeout"),y(s,Oe(g)),y(c,Oe(p))}),t.on("moment state",()=>{let g=t.outline.timeTotals?.[e],h=g?.turns?g:void 0;y(d,Oe(h&&h.sumUs/h.turns));let p=Oe(h?.slowestUs);l.textContent!==p&&y(l,p),l.disabled=!h,l.title=h?`Go to tick ${h.slowestTick}`:"",l.onclick=()=>h&&t.step(h.slowestTick-t.turn)}),m}function Oe(t){return t===void 0?$n:t>0&&t<5?"<0.01":t>0&&t<99950?(t/1e3).toFixed(t<9995?2:1):Math.round(t/1e3).toLocaleString("en")}var ce=[.25,.5,1,2,4,8],jn=3,Pe=class{constructor(e,n,r,i){this.state=e;this.input=n;this.answer=r;e.on("change",()=>this.#i());let o=()=>document.hidden&&this.pause();document.addEventListener("visibilitychange",o,{signal:i}),i.addEventListener("abort",()=>clearTimeout(this.#t))}state;input;answer;isRunning=!1;speed=1;#e=!1;#n=Number.NEGATIVE_INFINITY;#t;get hasBegun(){return Number.isFinite(this.#n)}get tickMs(){let[e,n]=[this.input.ticksPerSecond,this.state.start?.tickMs];return(e?1e3/e:n||1e3/jn)/this.speed}toggle(){this.isRunning=!this.isRunning,this.state.changed()}pause(){this.isRunning&&this.toggle()}step(){[this.isRunning,this.#e]=[!1,!0],this.state.changed()}setSpeed(e=this.speed){this.speed=e,this.state.changed()}#i(){if(clearTimeout(this.#t),this.state.isLive||(this.isRunning=this.#e=!1),!this.state.isToMove||!(this.#e||this.isRunning))return;let e=this.#e?0:this.#n+this.tickMs-performance.now();this.#t=setTimeout(()=>this.#r(),Math.max(0,e))}#r(){[this.#e,this.#n]=[!1,performance.now()],this.answer()||this.pause()}};var Ee=60,In={arrowleft:[Ee,0],arrowright:[-Ee,0],arrowup:[0,Ee],arrowdown:[0,-Ee]};function zt(t,e,n,r,i){function o(){let{pacer:l,camera:s,input:c}=e,d=l&&{" ":()=>l.toggle(),".":()=>l.step(),"[":()=>l.setSpeed(ce.findLast(h=>h<l.speed)),"]":()=>l.setSpeed(ce.find(h=>h>l.speed))},f=Object.entries(In).map(([h,p])=>[h,()=>s?.panBy(p)]),m=c?.home&&{...Object.fromEntries(f),"+":()=>s?.zoomBy(1.5),"=":()=>s?.zoomBy(1.5),"-":()=>s?.zoomBy(1/1.5)};return{...d,...m,escape:()=>e.tell(h=>h.cancel?.()),"?":r}}function a(l){let[s,c]=[l.target,l.key.toLowerCase()],d=t.contains(s)||s===document.body,f=s.matches("textarea, select")||t.querySelector("dialog[open]"),m=(l.ctrlKey||l.metaKey||l.altKey)&&!l.getModifierState("AltGraph");if(!d||f||m)return;let g=o(),h=Object.hasOwn(g,c);h&&l.preventDefault(),l.type!=="keyup"&&(l.repeat&&(!h||c===" ")?c==="enter"&&l.preventDefault():h?g[c]():n.pressKey(c)&&l.preventDefault())}document.addEventListener("keydown",a,{signal:i}),document.addEventListener("keyup",a,{signal:i})}var zn=28,Bn=350,F=class{constructor(e){this.press=e}press;element=u("div","play-buttons");#e=[];#n=[];#t=!1;show(e){this.#e=e;let{children:n}=this.element;for(;n.length>e.length;)n[e.length].remove();for(let[r,{label:i,key:o,detail:a,title:l,draw:s,disabled:c,active:d}]of e.entries()){let f=n[r]??this.#i(r),m=JSON.stringify([i,o,a,l]);if(this.#n[r]!==m||!f.firstChild){let g=u("span","",i,a&&u("span","play-detail",a)),h=o&&o!==i&&u("span","play-key",o.toUpperCase());h&&(h.ariaHidden="true"),y(f,s&&Je(s,zn),g,h),Object.assign(f,{title:l??"",ariaKeyShortcuts:o??null}),this.#n[r]=m}f.ariaDisabled=c?"true":null,f.ariaPressed=d===void 0?null:String(d)}}pressKey(e){let n=this.#e.find(r=>r.key?.toLowerCase()===e&&!r.disabled);return n&&this.press(n),!!n}#i(e){let n=Object.assign(u("button","play-button"),{type:"button"}),r;return n.onclick=i=>{let o=this.#e[e],l=i.pointerType==="touch"?i.timeStamp-(r??0)<Bn:i.detail>1;o.disabled||l&&this.#t||(r=i.timeStamp,this.#t=this.press(o))},this.element.appendChild(n)}};function Bt(t,e,n){let{start:r,observation:i,askedAt:o,answeredAt:a}=t;if(!r||!t.isTimed)return;if(!i)return e===r.me?r.timeBankMs:void 0;let{bankMs:l,banksMs:s}=i;if(e===r.me){let d=Math.max(0,l-((a??n)-o));return a===void 0?d:d+(r.incrementMs??0)}if(s?.[e]===void 0)return;let c=a!==void 0&&r.players===2?n-a:0;return Math.max(0,s[e]-c)}function Nt(t){let e=Math.floor(t/1e3),n=t<1e4?`.${Math.floor(t/100)%10}`:"";return`${Math.floor(e/60)}:${String(e%60).padStart(2,"0")}${n}`}function Ht(t,e){let n=new F(a=>(a.press(),!0));Object.assign(n.element,{role:"group",ariaLabel:"Legal moves"});let r=u("details","",u("summary","","Legal moves"),n.element);function i(a){return a===void 0?"Pass":x.moveLabel?.(a,t.view)||typeof a=="string"&&a||JSON.stringify(a)}function o(){if(e&&!r.open)return;let a=t.legal?.length?t.legal:[void 0];n.show(a.map(l=>({label:i(l),disabled:!t.isToMove,active:t.action===l&&l!==void 0?!0:void 0,press:()=>t.act(l)})))}return r.ontoggle=o,{element:e?r:n.element,update:o}}function Ut(t){let e=u("textarea","play-json");Object.assign(e,{ariaLabel:"Your action, as JSON",rows:3,spellcheck:!1}),Object.assign(e,{placeholder:"Your action, as JSON. Empty does nothing."}),e.setAttribute("autocapitalize","off");let n=Object.assign(u("div","play-warning"),{role:"alert"});function r(){y(n);try{return t.act(e.value.trim()?JSON.parse(e.value):void 0)}catch(o){return y(n,`That is not JSON, so it was not sent: ${o.message}`),!1}}e.onkeydown=o=>{o.key!=="Enter"||o.shiftKey||(o.preventDefault(),o.repeat||r())};let i=new F(r);return{element:u("div","play-stack",e,n,i.element),update:()=>i.show([{label:"Send",disabled:!t.isToMove,press:r}])}}var Ft={resigned:"resigned",out_of_time:"ran out of time",illegal_move:"made an illegal move",no_move:"made no move",abandoned:"was away for too long",exited:"stopped running",never_joined:"never started"},Ze=t=>String(t).toLowerCase().replaceAll("_"," ");function Dt(t,e,n){let{start:r,end:i,observation:o}=t;return r&&i?Nn(i,r.me):t.problem?"Not connected":t.hasResigned?"You have resigned":r?n?n.isRunning?"Playing":"Paused":t.isToMove?"Your turn":r.players===2?`Waiting for ${e[1-r.me]}\u2026`:o?"Waiting for the others\u2026":"Waiting for your first turn\u2026":"Waiting for the match\u2026"}function Gt(t,e){return t.isLive?t.observation?e&&!e.hasBegun?"Paused. Give your orders, then press Space or the play button.":void 0:"The board appears with your first turn.":void 0}function Vt(t,e,n=[]){if(t.reason==="void")return"It has no result, and is nobody's loss.";let r=n.flatMap(({forfeit:o},a)=>{if(!o)return[];let l=Object.hasOwn(Ft,o)&&Ft[o];return`${e[a]} ${l||`forfeited: ${Ze(o)}`}.`});return[...t.reason==="forfeit"&&r.length?[]:[`Ending: ${Ze(t.reason)}.`],...r].join(`
`)}function Wt({reason:t,order:e}){let n=JSON.stringify(e??void 0)?.slice(0,120);return`Refused (${Ze(t)})${n?`: ${n}`:""}`}function Nn({ranks:t},e){if(!t.length)return"The match was cancelled";if(t.every(r=>r===t[e]))return"A draw";let n=t.filter(r=>r===t[e]).length>1;return t[e]===1?n?"You share first place":"You won":t.length===2?"You lost":`You rank ${t[e]} of ${t.length}`}var Hn=1e4,Un=4e3,Re=class{constructor(e,n,r,i=[]){this.state=e;this.surface=n;this.toolbar=r;this.labels=i;this.buttons=new F(s=>{let c=e.isToMove;return n.tell(()=>s.press()),this.update(),c&&!e.isToMove}),this.#c=u("div","play-stack",this.#r,this.buttons.element);let o=u("div","play-bar",this.#e,this.#n),a=[this.#i,this.#o.element,this.#c,this.#l],l=u("div","play-scrolling",...a);this.element=u("div","play-panel",o,this.#t,r.element,l)}state;surface;toolbar;labels;element;buttons;offers=[];records;#e=Object.assign(u("div","play-headline"),{role:"status"});#n=u("span","play-detail");#t=u("div","play-seats");#i=Object.assign(u("div","play-status"),{role:"status"});#r=u("div","play-status");#l=u("div","play-warning");#c;#o=new F(e=>(e.press(),!1));#s;#a;update(){let{state:e,surface:n}=this,{start:r,observation:i,end:o}=e,a=Array.from({length:r?.players??0},(l,s)=>String(this.labels[s]??`seat ${s}`));D(this.#e,Dt(e,a,n.pacer)),this.#e.dataset.toMove=String(e.isToMove),D(this.#n,i&&!o?`tick ${i.tick}`:""),D(this.#i,o?Vt(o,a,this.records):e.problem),this.#o.show(o||e.problem?this.offers:[]),this.#f(a),this.toolbar.update(),this.#c.hidden=!e.isLive,e.isLive&&i&&this.#u(),this.#d()}#d(){let{state:e,surface:n}=this,r=e.isLive?n.input:void 0,i=l=>{let s=e.refusals.filter(({at:c})=>e.isLive&&performance.now()-c<l);return new Set(s.map(c=>n.call(()=>r?.explain?.(c))??Wt(c)))},o=(...l)=>l.filter(Boolean).join(`
`),a=n.call(()=>r?.notice?.())||Gt(e,n.pacer);D(n.toast,o(a,...i(Un))),D(this.#l,o(n.fault,...i(Number.POSITIVE_INFINITY)))}#u(){let{state:e,surface:n}=this,{input:r,pacer:i}=n;if(this.#s===void 0){let o=e.legal&&!i;this.#s=o?Ht(e,!!r):!r&&Ut(e),this.#s&&this.#c.append(this.#s.element)}n.call(()=>{this.#s&&this.#s.update(),D(this.#r,r?.status?.()),this.buttons.show(r?.buttons?.()??[])})}#f(e){let{state:n}=this;this.#a=n.isLive?void 0:this.#a??performance.now(),this.#t.dataset.spare=String(!!this.surface.pacer&&n.isLive&&!n.isTimed),this.#t.childElementCount!==e.length&&y(this.#t,...e.map((r,i)=>Fn(r,i,i===n.start?.me)));for(let[r,i]of[...this.#t.children].entries()){let o=Bt(n,r,this.#a??performance.now()),a=i.lastElementChild,l=n.end?.scores[r];n.end?D(a,l===void 0?"":`score ${l}`):D(a,o===void 0?"":Nt(o)),a.dataset.low=String(!n.end&&o!==void 0&&o<Hn)}}};function Fn(t,e,n){let r=u("span","play-name",n?`${t} (you)`:t);return u("div","play-seat",K(e),r,u("span","play-clock"))}function D(t,e=""){t.textContent!==e&&(t.textContent=e)}var Kt=`/* A person's seat. It takes its colours from ../style.css. */
.leitai-viewer.lv-play {
  container-type: size;
  overflow: hidden;
  outline: none;

  [hidden][hidden] {
    display: none;
  }
  /* The panel's size is fixed, so that the board never moves under a finger. */
  .lv-play-layout {
    display: grid;
    grid-template: minmax(0, 1fr) 42% / minmax(0, 1fr);
    height: 100%;
  }
  @container (aspect-ratio > 1.1) {
    .lv-play-layout {
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(290px, 30%, 360px);
    }
  }

  .lv-play-board {
    position: relative;
    color: #e7ebf0;
    background: var(--lv-board);
  }
  .lv-play-canvas,
  .lv-play-text {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .lv-play-canvas {
    touch-action: none;
    user-select: none;
    -webkit-touch-callout: none;
  }
  .lv-play-text {
    padding: 12px;
    overflow: auto;
  }
  .lv-play-tip {
    top: 8px;
    left: 8px;
    font-size: 12px;
    &.lv-play-low {
      top: auto;
      bottom: 8px;
    }
  }
  .lv-play-toast {
    bottom: 8px;
    left: 50%;
    width: max-content;
    color: #ffd98a;
    overflow-wrap: anywhere;
    translate: -50%;
  }
  .lv-play-tip,
  .lv-play-toast {
    position: absolute;
    max-width: calc(100% - 16px);
    padding: 4px 8px;
    border-radius: 4px;
    background: #000c;
    white-space: pre-wrap;
    pointer-events: none;
  }

  .lv-play-panel,
  .lv-play-scrolling,
  .lv-play-stack {
    display: flex;
    flex-direction: column;
    gap: 6px;
  }
  .lv-play-panel {
    min-height: 0;
    padding: 6px 10px;
  }
  .lv-play-scrolling {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  :is(.lv-play-tip, .lv-play-toast, .lv-play-status, .lv-play-warning, .lv-play-buttons):empty {
    display: none;
  }
  .lv-play-bar,
  .lv-play-pace,
  .lv-play-seat {
    display: flex;
    gap: 6px;
    align-items: center;
  }
  .lv-play-bar {
    justify-content: end;
  }
  .lv-play-pace,
  .lv-play-headline {
    flex: 1;
  }
  .lv-play-headline,
  .lv-play-name {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .lv-play-headline {
    font-size: 17px;
    font-weight: 600;
    &[data-to-move="true"] {
      color: var(--lv-accent);
    }
  }
  .lv-play-seats {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: 2px 14px;
    max-height: 25%;
    overflow-y: auto;
  }
  .lv-play-clock {
    flex: none;
    font-weight: 600;
    &[data-low="true"] {
      color: var(--lv-warning);
    }
  }
  .lv-play-status,
  .lv-play-warning {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .lv-play-warning {
    color: var(--lv-warning);
    font-size: 12px;
  }

  .lv-play-buttons {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }
  .lv-play-button {
    display: inline-flex;
    gap: 6px;
    align-items: center;
    justify-content: center;
    min-width: 38px;
    max-width: 100%;
    min-height: 36px;
    padding: 2px 8px;
    border: 1px solid var(--lv-border);
    border-radius: 6px;
    color: inherit;
    background: #8881;
    font: inherit;
    line-height: 1.2;
    overflow-wrap: anywhere;
    cursor: pointer;
    touch-action: manipulation;
    & > * {
      pointer-events: none;
    }
    &:hover {
      background: #8883;
    }
    &[aria-disabled="true"] {
      opacity: 0.45;
      cursor: default;
    }
    &[aria-pressed="true"] {
      border-color: var(--lv-accent);
      background: #8883;
      box-shadow: inset 0 0 0 1px var(--lv-accent);
    }
  }
  .lv-play-bar .lv-play-button {
    flex: none;
    padding: 2px 6px;
    text-align: center;
    appearance: none;
  }
  .lv-play-detail,
  .lv-play-key {
    display: block;
    flex: none;
    color: var(--lv-muted);
    font-size: 11px;
  }
  .lv-play-key {
    padding: 0 3px;
    border: 1px solid var(--lv-border);
    border-radius: 3px;
  }
  @media (hover: none) {
    .lv-play-key {
      display: none;
    }
  }
  /* On a phone, the game's own buttons get all the room that there is. */
  @container (width < 500px) or (height < 500px) {
    .lv-play-scrolling {
      font-size: 12px;
    }
    .lv-play-seats[data-spare="true"] {
      display: none;
    }
  }
  .lv-play-scrolling .lv-play-stack > .lv-play-status {
    position: sticky;
    top: 0;
    z-index: 1;
    background: var(--lv-background);
  }
  summary {
    padding: 6px 0;
  }
  .lv-play-json {
    box-sizing: border-box;
    width: 100%;
    /* A phone zooms in on any smaller field. */
    font:
      16px ui-monospace,
      monospace;
    resize: vertical;
  }

  .lv-play-dialog {
    width: min(520px, 100% - 24px);
    max-width: none;
    max-height: calc(100% - 24px);
    padding: 0;
    border: 1px solid var(--lv-border);
    border-radius: 8px;
    color: inherit;
    background: var(--lv-background);
    &::backdrop {
      background: #0008;
    }
    & > .lv-play-stack {
      gap: 12px;
      padding: 14px;
    }
  }
  .lv-play-keys {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 2px 12px;
  }
}
`;function Yt(t,e,n,r){let i=t?.first??[],o=n?e?.[n]:void 0;if(!Array.isArray(o))return i;let l=(Array.isArray(r)?r:[]).filter((s,c)=>!i.some(d=>d.index===c));return[...i,...o.map(s=>({reason:s.reason,order:l[s.index]}))]}var Gn="t tick gameMs me deadlineMs bankMs banksMs refused ext".split(" "),Vn=4,Wn=25,Le=class extends EventTarget{constructor(n){super();this.options=n}options;start;observation;view;action;askedAt=0;answeredAt;refusals=[];end;problem;hasResigned=!1;#e=0;get isLive(){return!!this.start&&!this.end&&!this.problem&&!this.hasResigned}get isToMove(){return this.isLive&&!!this.observation&&this.answeredAt===void 0}get isTimed(){return this.start?.turnMs===0&&!this.start.untimed}get legal(){let{legal:n}=this.view??{};return this.options.legalMoves!==!1&&Array.isArray(n)?n:void 0}on(n,r){this.addEventListener(n,r)}changed(){this.dispatchEvent(new Event("change"))}receive(n,r=0){let i=JSON.parse(n),o=performance.now()-r;i.t==="start"?this.#n(i):i.t==="obs"?this.#t(i,o):i.t==="end"?this.end=i:i.t==="resign"?this.hasResigned=!0:i.t==="act"&&i.tick===this.observation?.tick&&([this.action,this.answeredAt]=[i.actions,o]),this.changed()}act(n){let{legal:r,observation:i}=this;return!this.isToMove||!i||r?.length&&!r.some(o=>Jt(o,n))?!1:([this.action,this.answeredAt]=[n,performance.now()],this.#r({t:"act",tick:i.tick,actions:n}),this.changed(),!0)}resign(){this.isLive&&(this.hasResigned=!0,this.#r({t:"resign"}),this.changed())}#n(n){Object.assign(this,{start:n,problem:void 0,hasResigned:!1});let r=()=>this.#r({t:"ready"});!this.isTimed||this.observation||!document.hidden?r():document.addEventListener("visibilitychange",r,{once:!0})}#t(n,r){let{tick:i,deadlineMs:o,bankMs:a}=n,l=this.observation?.tick??-1,s=!o&&!a;i>l&&(this.#i(n,r),s&&(this.answeredAt=r)),i<l||s?this.#r({t:"act",tick:i}):i===l&&this.answeredAt!==void 0&&this.#r({t:"act",tick:i,actions:this.action})}#i(n,r){let i=Object.entries(n).filter(([l])=>!Gn.includes(l));this.view="view"in n?n.view:Object.fromEntries(i);let o=Yt(n.refused,this.view,this.options.refusals,this.action);this.#e=o.length?0:this.#e+1;let a=this.#e<Wn?this.refusals:[];this.refusals=[...o.map(l=>({...l,at:r})),...a].slice(0,Vn),Object.assign(this,{observation:n,askedAt:r,action:void 0,answeredAt:void 0}),this.dispatchEvent(new Event("view"))}#r(n){this.options.send(JSON.stringify(n))}};function Jt(t,e){if(typeof t!="object"||typeof e!="object"||!t||!e)return t===e;let[n,r]=[t,e].map(i=>new Map(Object.entries(i)));return Array.isArray(t)!==Array.isArray(e)||n.size!==r.size?!1:[...n].every(([i,o])=>Jt(o,r.get(i)))}var Qe={mouse:5,touch:12},Kn=500,Yn=350,Ce=(t,e)=>Math.hypot(t[0]-e[0],t[1]-e[1]),$e=({offsetX:t,offsetY:e})=>[t,e];function qt(t,e){let n=new Map,r,i,o;function a(s){r!==s||s.kind!=="click"||(s.kind="spent",e.click(s.from,{...s.gesture,secondary:!0}))}function l(s,c,d){let[,f]=[...n].find(([m])=>m!==s);e.zoom((Ce(d,f)||1)/(Ce(c,f)||1),f),e.pan([(d[0]-c[0])/2,(d[1]-c[1])/2])}t.onpointerdown=s=>{let[c,d]=[$e(s),s.pointerType==="touch"];if(t.setPointerCapture(s.pointerId),n.set(s.pointerId,c),r)return r.kind="spent",e.point();let f=i&&s.timeStamp-i.time<Yn,m=!!(d&&f&&i&&Ce(c,i.at)<2*Qe.touch),g={secondary:s.button===2,shift:s.shiftKey,touch:d,double:m};r={from:c,gesture:g,kind:"click",button:s.button},d&&(o=setTimeout(a,Kn,r))},t.onmousedown=s=>{r&&!r.gesture.touch&&(r.gesture.double=s.detail>1),s.button===1&&s.preventDefault()},t.onpointermove=s=>{let[c,d]=[n.get(s.pointerId),$e(s)];if(!r||!c)return e.point(d);if(n.set(s.pointerId,d),n.size>1)return l(s.pointerId,c,d);let f=r.gesture.touch?Qe.touch:Qe.mouse;r.kind==="click"&&Ce(r.from,d)>f*(r.button?3:1)&&(r.kind=r.button?"pan":"drag"),r.kind==="pan"&&e.pan([d[0]-c[0],d[1]-c[1]]),r.kind==="drag"&&e.point(d,r.from)},t.onpointerup=s=>{let c=$e(s);r?.kind==="drag"&&e.drag(r.from,c,r.gesture),!(r?.kind!=="click"||r.button===1)&&(i={at:c,time:s.timeStamp},e.click(r.from,r.gesture))},t.onlostpointercapture=s=>{let c=n.get(s.pointerId);n.delete(s.pointerId),clearTimeout(o),n.size||(r=void 0),e.point(s.pointerType==="touch"?void 0:c)},t.onpointerleave=()=>r||e.point(),t.oncontextmenu=s=>s.preventDefault(),t.onwheel=s=>{s.preventDefault();let c=Math.max(-1,Math.min(1,s.deltaY/(s.deltaMode?3:100)));e.zoom(1.3**-c,$e(s))}}var Jn=200,Ae=class{constructor(e,n,r){this.state=e;this.life=n;Object.assign(this.#e,{role:"img",ariaLabel:"The board"}),Object.assign(this.#n,{tabIndex:0,ariaLabel:"Your view"}),this.#n.classList.toggle("lv-painted",!!x.viewText),this.repaint=H(this.#e,n,()=>{this.call(()=>this.#h()),r()}),this.element.append(this.toast),e.on("view",()=>this.#s()),e.on("change",this.repaint),qt(this.#e,{click:(i,o)=>this.#f(i,o),drag:(i,o,a)=>this.#p(i,o,a),point:(i,o)=>{this.#l=o&&(this.#l??this.camera?.onBoard(o)),this.#r=i,this.repaint()},pan:i=>this.camera?.panBy(i),zoom:(i,o)=>this.input?.home&&this.camera?.zoomBy(i,o)})}state;life;element=u("div","play-board");toast=Object.assign(u("div","play-toast"),{role:"status"});input;camera;pacer;fault;repaint;#e=u("canvas","play-canvas");#n=u("pre","play-text");#t=u("div","play-tip");#i=!1;#r;#l;#c=!1;#o;call(e){try{return e()}catch(n){this.fault=`The game's painter failed: ${n}`;return}}tell(e){let{input:n}=this;n&&this.state.isLive&&this.call(()=>e(n)),this.repaint()}showLast(e,[n,...r]){this.#o={board:e,frame:n,earlier:r,progress:1,scale:1,side:this.state.start?.me},this.camera=x.draw&&new N(x.size?.(e)??[4,3],this.repaint),this.#u(),this.repaint()}#s(){this.#i||(this.#i=!0,this.call(()=>this.#a()),this.#u()),this.call(()=>this.input?.see?.(this.state.view))}#a(){let e=x.input?.(this.#d());if(!e)return;this.input=e,this.camera=new N(e.size,this.repaint),e.home&&(this.camera.zoom=Math.max(1,Math.max(...e.size)/e.home.span),this.camera.centre=e.home.at);let n=()=>!!this.call(()=>this.state.act(e.orders?.()));e.orders&&(this.pacer=new Pe(this.state,e,n,this.life))}#d(){let{state:e}=this;return{start:e.start,get view(){return e.view},get tick(){return e.observation?.tick??0},get isToMove(){return e.isToMove},get action(){return e.action},act:n=>e.act(n),lookAt:n=>this.camera?.approach(n,1)}}#u(){y(this.element,...this.camera?[this.#e,this.#t]:[this.#n],this.toast)}#f(e,n){let r=this.#m(e);if(!r||n.double&&this.#c)return;let i=this.state.isToMove;this.tell(o=>o.click?.(r,n)),this.#c=i&&!this.state.isToMove}#p(e,n,r){let[i,o]=[this.#l??this.#m(e),this.camera?.onBoard(n)];this.#c=!1,i&&o&&this.tell(a=>a.drag?.(i,o,r))}#m(e){let{camera:n}=this,r=e&&n?.onBoard(e);return r?.every((i,o)=>i>=0&&i<(n?.size[o]??0))?r:void 0}#h(){let{camera:e,input:n,pacer:r,state:i}=this;if(!e){let h=()=>i.observation?we(i.view):"",p=this.#o?X(this.#o.frame):h();this.#n.textContent!==p&&(this.#n.textContent=p);return}if(!this.#e.clientWidth||!this.#e.clientHeight)return;let{pen:o,width:a,height:l}=j(this.#e);e.aim(o,[a,l]);let{scale:s}=e;if(this.#o){this.#t.textContent="",x.draw?.(o,{...this.#o,scale:s});return}let c=r?.isRunning?r.tickMs:Jn,d=Math.min(1,(performance.now()-i.askedAt)/c),f=this.#l,m=i.isLive?this.#m(this.#r):void 0,g=f&&this.#r?e.onBoard(this.#r):m;d<1&&this.repaint(),n?.draw(o,{scale:s,progress:d,pointer:g,dragFrom:f}),this.#t.textContent=m&&!f&&n?.describe?.(m)||"",this.#t.classList.toggle("lv-play-low",(this.#r?.[1]??l)<l/3)}};var et={play:"M4 2l10 6-10 6z",pause:"M3 2h4v12H3zM9 2h4v12H9z",step:"M11 3h2v10h-2zM3 3v10l7-5z"},qn=[["Space","play or pause; you can give orders while paused"],[".","play one tick"],["[ ]","slower or faster"]],Xn=[["Arrows","move over the board; or drag with the right button, or with two fingers"],["+ \u2212","zoom; or use the wheel, or pinch"]];function Xt(t,e,n=()=>{}){let r=u("dialog","play-dialog"),i=()=>r.close();r.onclick=p=>p.target===r&&p.detail<2&&i();function o(p,...b){e.pacer?.pause(),y(r,u("div","play-stack",...b)).ariaLabel=p,r.showModal(),n(!0)}r.onclose=()=>n(r.open);function a(){let p=_e("Yes, resign",()=>{});p.onclick=v=>{v.detail>1||(i(),t.resign())};let b=u("div","play-buttons",_e("Play on",i),p);o("Resign",u("div","play-headline","Resign, and lose the match?"),b)}let l=()=>{let p=u("div","play-bar",u("div","play-headline","How to play"));p.append(_e("Close",i)),o("Help",p,...Zn(t,e))},s=je(O("","",()=>e.pacer?.toggle())),c=je(O($(et.step),"Play one tick",()=>e.pacer?.step())),d=u("select","play-button",...ce.map(p=>new Option(`${p}\xD7`,`${p}`)));d.ariaLabel="Speed",d.onchange=()=>{e.pacer?.setSpeed(Number(d.value)),d.blur()};let f=_e("Resign",a),m=u("div","play-pace",s,c,d),g=u("div","play-bar",m,f,je(O("?","Help",l)),r);function h(){let{pacer:p}=e;if(m.hidden=!p||!t.isLive,f.hidden=!t.isLive,!t.isLive&&r.ariaLabel==="Resign"&&i(),!p)return;let b=p.isRunning?"Pause":"Play";s.title!==b&&(y(s,$(p.isRunning?et.pause:et.play)),Object.assign(s,{title:b,ariaLabel:b})),d.value!==`${p.speed}`&&(d.value=`${p.speed}`)}return{element:g,update:h,showHelp:l,close:i}}function Zn(t,{input:e,pacer:n}){let r=t.legal?"When it is your turn, choose one of the legal moves.":"When it is your turn, type your action as the game's rules describe it, and press Enter.",o=[...n?qn:[],...e?.home?Xn:[],...e?.cancel?[["Esc","cancel"]]:[],["?","this help"]].flatMap(([l,s])=>[u("b","",l),u("span","",s)]);return[u("div","play-status",e?.help??r),u("div","play-keys",...o),e&&xe()]}function je(t){return Object.assign(t,{className:"lv-play-button"})}function _e(t,e){return Object.assign(je(O(t,t,e)),{title:""})}var Qn=100;function er(t,e){if(!t?.append)throw new TypeError("Give the seat an element to go into.");let n=new AbortController,r=new Le(e),i=new Ae(r,n.signal,()=>a.update()),o=Xt(r,i,e.onHelp),a=new Re(r,i,o,e.labels),l=u("div","play-layout",i.element,a.element),s=u("div","",u("style","",Me,Kt),l);Object.assign(s,{className:"leitai-viewer lv-play",tabIndex:-1}),(e.theme==="light"||e.theme==="dark")&&(s.dataset.theme=e.theme),t.append(s),s.focus({preventScroll:!0}),zt(s,i,a.buttons,o.showHelp,n.signal),a.update();let c=setInterval(()=>r.isLive&&a.update(),Qn);async function d(f){let m=new Q(n.signal,v=>{i.fault=v,r.changed()}),{map:g,seats:h,lastTurn:p}=await m.call("open",f,!1),{frames:b}=await m.call("moment",p);m.close(),a.records=h,i.call(()=>i.showLast(g,b)),s.dataset.turn=`${p}`}return{receive:(f,m)=>r.receive(f,m),disconnect(f,m=[]){r.end||([r.problem,a.offers]=[f,m],r.changed())},finish(f,m=[]){a.offers=m,r.changed(),f&&d(f)},closeHelp:o.close,destroy(){clearInterval(c),n.abort(),s.remove()}}}var tr=4;function ts(t,e,n={}){let r=n.tier??"stage";return Te(t,e,{...n,kind:r},i=>{let{root:o,source:a,playback:l,help:s,life:c}=i,d=new ie(l,c),f=Zt(l,n),m=ee=>n.labels!==!1&&Ye(l,f,ee);if(r==="thumb")return[d.element];if(r==="tile")return[u("div","main",d.element,m(0))];let g=new ae(a);d.listen(()=>o.matches(":focus-within")),d.element.append(s.element);let{buttons:h,camera:p}=St(i,d,g),v=[u("div","strip",$t(l,g,f,c),p),h];if(r==="player")return[u("div","main",d.element,...v,m(1))];let k=x.measures&&Ke(l,g,c),M=[nr(l),...Mt(l,n.labels!==!1)],w=Tt(l,n.forkCommand),S=[It(l,f),Rt(l,g,f),w],R=[...M,m(tr),k,...S],ue=u("div","main",d.element,...v);return[u("div","stage",ue,u("div","side",...R))]})}function ns(t,e,n={}){return Te(t,e,{...n,kind:"graph"},({source:r,playback:i,life:o})=>{let a=n.labels!==!1&&Ye(i,Zt(i,n),0);return[u("div","main",Ke(i,new ae(r),o),a)]})}function rs(t,e,n={}){return Te(t,e,{...n,kind:"map"},({playback:r,life:i})=>[new ie(r,i).element])}function is(t,e,n){if(!n?.map)throw new TypeError("drawFrame needs { map }: the replay's board.");let{pen:r,width:i,height:o}=j(t);if(!x.draw){Object.assign(r,{fillStyle:"#fff",font:"12px monospace"});let l=X(e).split(`
`);for(let[s,c]of l.entries())r.fillText(c,8,16*s+16)}let a=new N(x.size?.(n.map)??[1,1]);r.save(),a.aim(r,[i,o]),x.draw?.(r,{board:n.map,frame:e,earlier:[],progress:1,scale:a.scale}),r.restore()}function Zt({outline:t},{labels:e}){return(n,r=Number.POSITIVE_INFINITY)=>{let i=jt(t,r),o=Array.isArray(e)&&!i?e[n]:void 0,a=(i??t).seats[n]?.name;return String(o??(e!==!1&&a?a:`seat ${n}`))}}function nr(t){let e=u("div","heading");return t.on("moment state",()=>{let{game:n,map:r,reason:i,turns:o}=t.outline,a=t.moment?.turn===o&&`: ${String(i).replaceAll("_"," ")}`;y(e,`${n} on ${r.id}`,a)}),e}export{Xe as _engineScript,is as drawFrame,ts as mount,ns as mountGraph,rs as mountMap,er as mountSeat};
